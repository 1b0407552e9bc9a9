import time
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roast_absa.corpus import sample
from roast_absa.corpus.cleaning import Cleaner, clean
from roast_absa.corpus.cleaning.cleaner import MAX_CHARACTERS
from roast_absa.errors import RoastError

INDIC = ["बैटरी", "अच्छी", "है।", "कमी", "क्\u200dषमता", "हूँ॥", "సంగీతం", "బాగుంది", "స్క్రీన్\u200cప్లే"]
WORDS = ["good", "Battery", "café", "电池", *INDIC]
AMOUNTS = [
    *("₹12,999", "$199.99", "Rs.499/-", "€25", "1,29,999", "₹९,९९९", "@499", "@Rs.499", "50%", "5½"),
    *(
        "65000-70000",
        "24999-29999",
        "₹65432-71234",
        "4.5/5",
        "10/10",
        "5*",
        "*****",
        "★★★☆☆",
        "⭐⭐⭐",
        "●●●○○",
    ),
]
TIGHT_NOISE = [
    *(
        "<br>",
        "<br/>",
        "</p><p>",
        "<b>",
        "</span>",
        '<a href="x?a=1&b=2" title="1 > 0">',
        "<o:p>",
        "<!-- x -->",
    ),
    *(
        "<script>a<b</script>",
        "&nbsp;",
        "&lt;br&gt;",
        "📸",
        "👩🏽‍💻",
        "🇮🇳",
        "☀️",
        "\u200b",
        "\0",
        "•",
        "→",
        "-----",
    ),
]
SPACED_NOISE = [
    "https://example.com/a?b=1",
    "www.example.com",
    "a.b@example.org",
    "@some_one",
    "+91 98765 43210",
]
noise = st.sampled_from(TIGHT_NOISE + [f" {piece} " for piece in SPACED_NOISE])


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("donâ€™t buy", "don’t buy"),
        ("Ia\u0302€™d buy", "I’d buy"),
        ("\x1b[32mgreen\x1b[0m case", "green case"),
        ("बैटरी अच्छी है।".encode().decode("latin-1"), "बैटरी अच्छी है।"),
        ("<p>Fast</p><P CLASS=x>Light &amp;amp; thin</P>", "Fast\nLight & thin"),
        ("<style>p{}</style>₹<b>499</b>, <i>4</i>/5, <b>great</b>.", "₹499, 4/5, great."),
        ("<b>क</b>ीमत", "कीमत"),
        ("See https://example.com/a_(b),battery good", "See ,battery good"),
        ("(HTTP://EXAMPLE.COM/X) ok bit.ly/3xYz.", "() ok."),
        ("देखें www.example.in। अच्छा", "देखें। अच्छा"),
        ("Mail josé.o'neil+x@mail.example.co.uk. Fine", "Mail. Fine"),
        ("mail ravi@example.com.Great phone", "mail .Great phone"),
        ("Ask Ravi@Example.Com now", "Ask now"),
        ("Thanks @shop.help_1!", "Thanks!"),
        ("Call 9876543210 or (202) 555-0143 or 020 7946 0958 or +49 30 901820 now", "Call or or or now"),
        ("Paid ₹499 98765 43210. Call 98765 43210 98765 43211 5 times", "Paid ₹499. Call 5 times"),
        ("संपर्क ९८७६५४३२१० पर", "संपर्क पर"),
        ("Great 🎈! 5️⃣/5, 1️⃣camera, 🔟/10, 💲20", "Great! 5/5, 1 camera, 10/10, $20"),
        ("## Nice\n• **very** dur\xadable ====", "Nice\nvery durable"),
        ("Summary\nSlow. VERDICT :- skip it\nनिष्कर्ष: ठीक\nతీర్పు : బాగుంది", "Slow. skip it\nठीक\nబాగుంది"),
        (" a \t b\r\n\r\n cafe\u0301 ", "a b\ncafé"),
    ],
)
def test_noise_is_removed(raw, expected):
    assert clean(raw) == expected


@pytest.mark.parametrize(
    "text",
    [
        "size<expected but price is >ok, a<b and c>d, I <3 it",
        "R&D, size&notes, AT&T",
        "Amazon.com was quick, awww.nice, wifi/bluetooth",
        "best@15k.buy it, phone@Rs.9999",
        "f**k, Food ** service ****, 4*4, #1 phone -- really",
        "Pros: battery\nCons: camera\nCamera: poor\nIn summary: my review: fine",
        "On 12-03-2024 at 10:30, 1080 x 2400, 2019-2021, 15000 20000",
        "बैटरी अच्छी है | कैमरा नहीं",
    ],
)
def test_look_alikes_are_kept(text):
    assert clean(text) == text


@pytest.mark.parametrize(
    "verdicts",
    ["👍 👎", "👍🏽 🤦\u200d♂", "✅ ❌", "✓ ✗", "😍 😡", "❤ 💔", "↑ ↓", "+++ ---", "^_^ -_-", "■■■■□ ■□□□□"],
)
def test_whatever_carries_a_verdict_survives(verdicts):
    text = "Camera {} Battery {}".format(*verdicts.split())
    assert clean(text.replace("Camera", "Camera📸")) == text


def test_a_table_of_figures_is_kept_and_not_searched_figure_by_figure():
    figures = " ".join(str(1000 + number * 7919 % 9000) for number in range(39_000))
    start = time.process_time()
    assert clean(f"{figures} 9876543210 or call 98765 43211") == f"{figures} or call"
    assert time.process_time() - start < 3


def test_clean_reviews_in_three_languages_are_left_alone():
    for review in sample.load():
        assert clean(review.text) == unicodedata.normalize("NFC", review.text)


@settings(max_examples=120)
@given(
    st.lists(
        noise | st.sampled_from(WORDS + AMOUNTS + list("<>&;@.:* \n") + ["Verdict:"]) | st.text(max_size=3)
    )
)
def test_cleaning_twice_changes_nothing_more(pieces):
    assert Cleaner()(clean("".join(pieces))).changes == ()


@settings(max_examples=120)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.lists(noise, min_size=1, max_size=3).map("".join))))
def test_words_are_neither_fused_nor_damaged(pairs):
    assert clean("".join(word + junk for word, junk in pairs)).split() == [word for word, _ in pairs]


@given(
    st.text(
        st.characters(min_codepoint=0x900, max_codepoint=0xC7F, categories="LM")
        | st.sampled_from("।॥\u200c\u200d")
    )
)
def test_indic_text_is_only_normalised(text):
    assert clean(f"<p>{text}</p> 📸") == unicodedata.normalize("NFC", text)


@settings(max_examples=200)
@given(noise, st.sampled_from(AMOUNTS), noise)
def test_prices_and_ratings_are_kept(before, amount, after):
    assert clean(f"just {before} {amount} {after} here").split() == ["just", amount, "here"]


def test_changes_lead_from_the_raw_text_to_the_clean_one():
    cleaned = Cleaner()("<b>Good</b> 📸 phone")
    assert [(change.step, change.before, change.after) for change in cleaned.changes] == [
        ("html", "<b>Good</b> 📸 phone", "Good 📸 phone"),
        ("emoji", "Good 📸 phone", "Good phone"),
    ]


def test_options():
    cleaner = Cleaner(skip=["emoji"], titles=["Pros:", "a+b"], regions=["fr"])
    assert cleaner("pros: light 📸 01 99 00 12 34\na+b: thin").text == "light 📸\nthin"


@pytest.mark.parametrize("options", [{"skip": ["emojis"]}, {"regions": ["India"]}])
def test_unknown_options_are_refused(options):
    with pytest.raises(RoastError, match=r"emojis|INDIA"):
        Cleaner(**options)


@pytest.mark.parametrize(
    ("text", "problem"),
    [("a" * (MAX_CHARACTERS + 1), "limit"), ("<" * 50 + "b>" * 50, "too deep")],
    ids=["long", "deep"],
)
def test_input_past_the_limits_is_refused(text, problem):
    with pytest.raises(RoastError, match=problem):
        clean(text)
