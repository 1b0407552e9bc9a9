import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import languages
from roast_absa.general import labels

PORTUGUESE = "O produto chegou quebrado e ninguém responde às minhas mensagens."


def written(code):
    return [review.text for review in labels.read(labels.LANGUAGES / f"{code}.txt")]


def flags(texts, has_opinions=False):
    guesses, tally = [languages.guess(text, ["en"]) for text in texts], languages.Tally()
    tally.add(guesses)
    return [tally.flag(guess, has_opinions) for guess in guesses]


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "Nice",
        "gud app",
        "vry bad servis drivr cancl evry tym",
        "tiramisu, gnocchi and bruschetta were great",
        "WORST EVER!!!",
        "Super👍👍🎊🎉",
        "SuperðŸ‘ŒðŸ‘ŒðŸŽŠðŸŽ‰",
        "10/10",
    ],
)
def test_short_or_misspelt_english_is_not_foreign(text):
    assert not languages.guess(text, ["en"]).is_foreign


@pytest.mark.parametrize(("code", "name"), [("pt", "Portuguese"), ("de", "German"), ("it", "Italian")])
def test_nearly_every_review_of_a_foreign_file_is_flagged(code, name):
    named = [flag.endswith(f"untrained language: {name}") for flag in flags(written(code))]
    assert sum(named) >= 0.98 * len(named)


def test_a_short_review_leans_on_its_file():
    assert flags(["Amei"], has_opinions=True) == [""]
    assert flags(["Amei", PORTUGUESE], has_opinions=True)[0] == "perhaps untrained language: Portuguese"
    assert flags(["The room was very clean.", PORTUGUESE])[0] == ""


def test_an_odd_phrase_needs_more_evidence_in_a_file_of_english():
    odd, tally = languages.Guess({"fr": 6}), languages.Tally()
    assert tally.flag(odd, has_opinions=False) == "perhaps untrained language"
    tally.add([languages.guess("The room was very clean.", ["en"])] * 200)
    assert tally.flag(odd, has_opinions=False) == ""


def test_a_training_set_tells_its_languages():
    english = [review.text for review in labels.read(labels.WRITTEN / "goods.txt")]
    assert languages.used_in(english) == ["en"]
    assert languages.used_in(english + written("es")) == ["en", "es"]
    assert not languages.guess(PORTUGUESE, languages.used_in(written("pt"))).is_foreign


def test_a_mix_that_no_languages_cover_rules_nothing_out():
    mix = [written(path.stem)[-1] for path in labels.LANGUAGES.iterdir()]
    assert languages.used_in(written("pt") + mix) == []
    assert not languages.guess(PORTUGUESE, []).is_foreign


def test_hindi_in_latin_letters_is_told_by_its_words():
    found = languages.guess("Room bahut ganda tha aur staff ne koi help nahi ki", ["en"])
    assert found.is_foreign and languages.name(found.language) == "Hindi (Latin)"
    assert not languages.guess("Bahut accha hai", languages.used_in(written("hi-Latn"))).is_foreign
    english = "The phone is paisa vasool and the camera is ekdum sharp. " + "It lasts all day. " * 5
    assert not languages.guess(english, ["en"]).evidence
    others = [text for code in ("it", "id", "tr", "nl") for text in written(code)]
    assert not any(languages.LATIN_HINDI in languages.guess(text, ["en"]).evidence for text in others)


def test_a_guess_can_be_put_to_a_model_with_more_languages():
    assert languages.guess(PORTUGUESE, ["en"]).beyond(["pt"]).evidence == {}
    assert languages.guess(PORTUGUESE, ["en"]).beyond(["de"]).language == "pt"


@given(st.text())
def test_any_text_has_a_flag_or_none(text):
    (flag,) = flags([text])
    assert flag == "" or "untrained language" in flag
