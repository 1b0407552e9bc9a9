import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import Quad, Review, Span, formats
from roast_absa.errors import InputError
from roast_absa.formats import jsonl, lines, registry

TEXT = "The soup was cold"
SOUP, COLD = Span.at(TEXT, (4, 8)), Span.at(TEXT, (13, 17))
PLACED = Quad(SOUP, "FOOD#QUALITY", COLD, "negative")
UNPLACED = Quad(Span("soup"), "FOOD#QUALITY", Span("cold"), "negative")
QUAD = {"target": "soup", "category": "FOOD#QUALITY", "opinion": "cold", "polarity": "negative"}


def record(**changes):
    return json.dumps({"text": TEXT, "quads": [QUAD | changes]})


SAMPLES = {
    "jsonl": (record(), Review("1", TEXT, (UNPLACED,))),
    "asqp": (TEXT + "####[['soup', 'FOOD#QUALITY', 'Negative', 'cold']]", Review("1", TEXT, (UNPLACED,))),
    "aste": (TEXT + "####[([1], [3], 'NEG')]", Review("1", TEXT, (PLACED.project("aste"),))),
    "acos": (TEXT + "\t1,2 FOOD#QUALITY 0 3,4", Review("1", TEXT, (PLACED,))),
    "tuples": (TEXT + "####[['food', 'conflict']]", Review("1", TEXT, tuples=(("food", "conflict"),))),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "file.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize("layout", ["{}", "\ufeff{}\r\n", "\n \n{}\t\n\n"])
@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_is_recognised_and_read(saved, format, layout):
    line, review = SAMPLES[format]
    path = saved(layout.format(line))
    assert registry.source_format(path) == format
    assert formats.read(path) == [review]


def test_reviews_without_labels_do_not_decide_the_format(saved):
    first, second = formats.read(saved("Nothing####[]\n" + SAMPLES["aste"][0]))
    assert (first, second.quads) == (Review("1", "Nothing"), SAMPLES["aste"][1].quads)


def test_asqp_quads_stay_as_they_are(saved):
    text = " a\u2028b\x85c ####[x] #"
    rows = [["", "c", "neutral", " b "], ["gone", "c", "neutral", "NULL"], ["gone", "c", "neutral", "NULL"]]
    repeated = Quad(Span("gone"), "c", None, "neutral")
    assert formats.read(saved(f"{text}####{rows}\n")) == [
        Review("1", text, (Quad(Span(""), "c", Span(" b "), "neutral"), repeated, repeated))
    ]


def test_discontinuous_triplet_and_implicit_acos(saved):
    [review] = formats.read(saved("not  very cheap or pretty####[([4], [0, 1, 4], 'NEG')]"))
    assert review.quads[0].opinion == Span("not  very pretty", ((0, 9), (19, 25)))
    [review] = formats.read(saved("never again\t-1,-1 SHOP#GENERAL 0 -1,-1"))
    assert review.quads == (Quad(None, "SHOP#GENERAL", None, "negative"),)


def test_a_title_and_a_total_are_not_acos_reviews(saved):
    line, review = SAMPLES["acos"]
    notes = []
    assert formats.read(saved(f"Restaurant reviews\t\n{line}\nTotal"), say=notes.append) == [review]
    assert "2 ('Restaurant reviews', 'Total')" in notes[0]
    assert len(formats.read(saved(f"We sat\n{line}\nWe left\n{line}"), say=notes.append)) == 4
    assert "read as reviews without opinions: 2" in notes[1]


def test_offsets_saved_as_floats(saved):
    [review] = formats.read(saved(record(target={"text": "soup", "spans": [[4.0, 8.0]]})))
    assert review.quads[0].target == SOUP


def test_jsonl_ids_and_unlabelled_reviews(saved):
    path = saved('{"id": "007", "text": "a"}\n{"id": 7, "text": ""}\n{"text": "c", "quads": null}')
    assert formats.read(path) == [Review("007", "a"), Review("7", ""), Review("3", "c")]


@pytest.mark.parametrize(
    ("format", "line", "words"),
    [
        ("jsonl", '{"text": "a"', "not JSON"),
        ("jsonl", "[" * 100_000, "JSON"),
        ("jsonl", '{"body": "a"}', 'an object with a "text"'),
        ("jsonl", '{"text": "\\ud83d"}', "surrogate"),
        ("jsonl", '{"text": "a", "quads": [{"aspect": "a", "polarity": "neutral"}]}', "has 'aspect' but no"),
        ("jsonl", record(polarity="good"), "'good' is not a polarity"),
        ("jsonl", record(score=float("nan")), "score must be a number"),
        ("jsonl", record(target={"text": "soup", "spans": [[4, 7]]}), "give 'sou', not 'soup'"),
        ("jsonl", record(opinion={"text": "cold", "spans": [[13, 99]]}), "offsets"),
        ("jsonl", record(target={"text": "soup", "spans": [4, 8]}), "[start, end]"),
        ("asqp", "a####[]\rb####[]", "CR alone"),
        ("asqp", "no labels", "then ####"),
        ("asqp", "a####[['a', 'b', 'positive']]", "expected the strings"),
        ("asqp", "a####[['a', 'nice', 'food', 'positive']]", "--order"),
        ("asqp", "a####[print('run')]", "not a plain list"),
        ("asqp", "a####" + "[" * 100_000, "not a plain list"),
        ("asqp", "a####[" + "1," * 600_000 + "]", "longer than"),
        ("aste", "a b####[([0], [2], 'POS')]", "2 words"),
        ("aste", "a b####[([-1], [0], 'POS')]", "2 words"),
        ("aste", "a b####[(0, 1, 'POS')]", "expected ([target indices]"),
        ("acos", "a b\t0,3 A#B 2 -1,-1", "2 words"),
        ("acos", "a b\t0,1 A#B 3 -1,-1", "expected a quad"),
        ("acos", "a b 0,1 A#B 2 -1,-1", "separated by tabs"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_line_and_cause(saved, capsys, format, line, words):
    with pytest.raises(InputError) as caught:
        formats.read(saved(f"{SAMPLES[format][0]}\n\n{line}\n"), format)
    assert (caught.value.line, words in caught.value.problem) == (3, True), caught.value
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "layout",
    [
        "{}####[]\r\n",
        '{{"text": "{}"}}\r\n',
        '<?xml version="1.0" encoding="UTF-8"?><sentences><sentence><text>{}</text></sentence></sentences>',
    ],
    ids=["asqp", "jsonl", "xml"],
)
def test_files_as_windows_saves_them(saved, layout, encoding):
    text = "The café’s crème brûlée wasn’t worth £9 – “meh”."
    assert formats.read(saved(layout.format(text).encode(encoding))) == [Review("1", text)]


@pytest.mark.parametrize(
    "text", ["+AGEAYg- ~{<:Ky~} \x1b$B", "[meta] charset=cp1251 café", "a" * 300_000 + "é"], ids=len
)
def test_utf_8_is_never_taken_for_something_else(saved, text):
    assert formats.read(saved(text + "####[]"))[0].text == text


def test_a_file_that_opens_in_ascii_is_utf_8():
    assert lines.encoding(b"Nice bed####[]") == "utf-8"


def test_undecodable_and_endless_lines_are_refused(saved, monkeypatch):
    with pytest.raises(InputError, match=r"file\.txt:2: not UTF-8"):
        list(lines.numbered(saved(b"a####[]\ncaf\xe9####[]"), "utf-8"))
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 10)
    with pytest.raises(InputError, match="line is longer"):
        formats.read(saved("a" * 11))


def test_plain_text_is_not_mistaken_for_labelled_reviews(saved):
    with pytest.raises(InputError, match="found no labels"):
        formats.read(saved("Nice bed.\nBad wifi.\n"))


KEYS = st.sampled_from(["text", "spans", "category", "polarity"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from(["", "a", "positive"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=5,
)


@given(st.sampled_from([*QUAD, "score", *sorted(jsonl.FIELDS)]), VALUES)
def test_any_json_value_gives_a_sound_review_or_a_value_error(field, value):
    change = {field: value}
    try:
        review = jsonl.from_record({"text": TEXT, "quads": [QUAD | change]} | change)
    except ValueError:
        return
    assert jsonl.from_record(jsonl.to_record(review)) == review
