import pytest

from roast_absa import Quad, Review, RoastError, Span, formats
from roast_absa.formats import brat

TEXT = "The soup and tea were cold."
SOUP, TEA, COLD = (Span.at(TEXT, at) for at in ((4, 8), (13, 16), (22, 26)))
SPANS = "T1\tTarget 4 8\tsoup\nT2\tOpinion 22 26\tcold\n"
LABELS = "A1\tCategory E1 food~quality\nA2\tPolarity E1 negative\n"
EVENT = "E1\tOpinion:T2 Target:T1\n" + LABELS
QUAD = Quad(SOUP, "food quality", COLD, "negative")


def save(folder, ann, text=TEXT, name="1"):
    folder.mkdir(exist_ok=True, parents=True)
    for suffix, content in (("txt", text), ("ann", ann)):
        if content is not None:
            (folder / f"{name}.{suffix}").write_bytes(content.encode())
    return folder


def quads(folder, ann, text=TEXT):
    [review] = formats.read(save(folder, ann, text))
    return list(review.quads)


def faults(folder):
    with pytest.raises(brat.Faults) as caught:
        brat.read(folder)
    return [(fault.path.name, fault.line, fault.problem) for fault in caught.value.faults]


@pytest.mark.parametrize(
    "ann",
    [
        SPANS + EVENT,
        EVENT + SPANS,
        "\ufeff" + SPANS + EVENT,
        (SPANS + EVENT).replace("\n", "\r\n"),
        (SPANS + EVENT).replace("\n", "\t\n\n"),
        (SPANS + EVENT).replace("\n", " \n").rstrip(),
        (SPANS + EVENT).replace("Target", "aspect").replace("negative", "Negative").replace("A2", "M1"),
        SPANS.replace("soup", "soup\ta comment") + EVENT,
        SPANS + "R1\tAbout Arg1:T2 Arg2:T1\t\n" + LABELS.replace("E1", "T1"),
        SPANS + "R1\tHas Arg1:T1 Arg2:T2\n" + LABELS.replace("E1", "T2"),
    ],
)
def test_spellings_of_one_quad(tmp_path, ann):
    assert quads(tmp_path, ann) == [QUAD]


def test_one_opinion_with_several_targets_and_the_reverse(tmp_path):
    ann = SPANS + "T3\tTarget 13 16\ttea\nE1\tOpinion:T2 Target:T1 Target2:T3\n" + LABELS
    ann += "T4\tImplicitOpinion 0 3\tThe\nE2\tImplicitOpinion:T4 Target:T1\n"
    ann += "A3\tCategory E2 LAPTOP#GENERAL\nA4\tPolarity E2 neutral\n"
    assert quads(tmp_path, ann) == [
        QUAD,
        Quad(TEA, "food quality", COLD, "negative"),
        Quad(SOUP, "LAPTOP#GENERAL", None, "neutral"),
    ]


def test_implicit_elements_and_tuples(tmp_path):
    ann = "T2\tOpinion 22 26\tcold\nE1\tOpinion:T2 \n" + LABELS + "A3\tImplicitTarget E1\n"
    ann += "T3\tOverall 0 3\tThe\nE2\tOverall:T3\nA4\tCategory E2 food\nA5\tPolarity E2 conflict\n"
    assert brat.read(save(tmp_path, ann)) == [
        Review("1", TEXT, (Quad(None, "food quality", COLD, "negative"),), tuples=(("food", "conflict"),))
    ]


def test_null_marks_are_implicit(tmp_path):
    ann = "T1\tTarget 4 10\tT_NULL\nT2\tOpinion 11 17\tO_NULL\n" + EVENT
    assert quads(tmp_path, ann, "Ugh T_NULL O_NULL") == [Quad(None, "food quality", None, "negative")]


def test_a_labelled_target_alone_has_an_implicit_opinion(tmp_path):
    ann = "T1\tTarget 4 8\tsoup\n" + LABELS.replace("E1", "T1")
    assert quads(tmp_path, ann) == [Quad(SOUP, "food quality", None, "negative")]


@pytest.mark.parametrize("stated", ["hardly tasty", "hardlytasty"])
def test_discontinuous_span_among_lines_of_every_kind(tmp_path, stated):
    text = "soup".ljust(6419, ".") + "hardly warm, or tasty"
    ann = "T1\tTarget 0 4\tsoup\n#1\tAnnotatorNotes T1\twhich?\u2028soup\n"
    ann += f"T2\tOpinion 6419 6425;6435 6440\t{stated}\n"
    ann += "N1\tReference T1 Wiki:42\tSoup\nT3\tPerson 4 5\t.\nR1\tAte Arg1:T3 Arg2:T1\t\n*\tEquiv T1 T3\n"
    folder = brat.read_folder(save(tmp_path, ann + "*\tEquiv T3 T1\nA9\tUnsure E1\n" + EVENT, text))
    [quad] = folder.reviews[0].quads
    assert quad.opinion == Span("hardly tasty", ((6419, 6425), (6435, 6440)))
    assert [note.split()[0] for note in folder.notes] == ["Person", "Ate"]


def test_a_selection_across_lines_is_one_fragment(tmp_path):
    ann = "T1\tTarget 0 4\tsoup\nT2\tOpinion 5 8;9 13\ttoo cold\n" + EVENT
    assert quads(tmp_path, ann, "soup too\ncold")[0].opinion == Span("too\ncold", ((5, 13),))


@pytest.mark.parametrize(
    ("before", "counted", "reported"),
    [
        ("😀😀 ", 3, None),
        ("😀😀 ", 5, "UTF-16 units"),
        ("a\r\nb\r\n", 6, None),
        ("a\r\nb\r\n", 4, "CRLF as one character"),
        ("a\nb\n", 6, "LF as two characters"),
        ("\ufeff", 1, None),
        ("\ufeff", 0, "from after the byte order mark"),
        ("😀😀😀\r\n", 7, "UTF-16 units and CRLF as one character"),
        ("बैटरी ", 6, None),
    ],
)
def test_offset_conventions(tmp_path, before, counted, reported):
    ann = f"T1\tTarget {counted} {counted + 4}\tsoup\nT2\tOpinion {counted + 5} {counted + 9}\tcold\n"
    folder = brat.read_folder(save(tmp_path, ann + EVENT, before + "soup cold"))
    [review], start = folder.reviews, len(before.removeprefix("\ufeff"))
    assert review.text[start:] == "soup cold"
    assert review.quads[0].target == Span("soup", ((start, start + 4),))
    assert review.quads[0].opinion == Span("cold", ((start + 5, start + 9),))
    assert folder.notes == ([f"Files whose offsets count {reported}: 1 (1.ann)"] if reported else [])


def test_only_the_span_that_fits_no_convention_is_blamed(tmp_path):
    ann = "T1\tTarget 3 7\tsoup\nT2\tOpinion 8 12\tcold\nT3\tTarget 3 7\tstew\n" + EVENT
    assert faults(save(tmp_path, ann, "😀 soup cold")) == [
        ("1.ann", 3, "T3 says 'stew', but the text at its offsets is 'soup'.")
    ]


BROKEN = [
    (SPANS.replace("4 8", "5 9") + EVENT, 1, "the text at its offsets is 'oup '"),
    (SPANS.replace("soup", "soup and") + EVENT, 1, "says 'soup and'"),
    (SPANS.replace("22 26", "22 260") + EVENT, 2, "outside the text"),
    (SPANS.replace("4 8", "8 4") + EVENT, 1, "ends before it starts"),
    (SPANS.replace("4 8", "4 8;6 9") + EVENT, 1, "overlap"),
    (SPANS.replace("T1\t", "T1 ") + EVENT, 1, "T1<tab>Target"),
    (SPANS + EVENT + "T1\tTarget 13 16\ttea", 6, "already defined on line 1"),
    (SPANS + EVENT + "hello", 6, "starts with one of"),
    (SPANS + EVENT.replace("Target:T1", "Target:T9"), 3, "T9, which is not in this file"),
    (SPANS + EVENT.replace("Target:T1", "T1"), 3, "expected a line like E1"),
    (SPANS + EVENT.replace("Target:T1", "Target:T2"), 3, "cannot be linked to T2"),
    (SPANS + EVENT.replace("Opinion:T2", "Opinion:E1").replace("T1", "T2"), 3, "not a span"),
    (SPANS + EVENT.replace(" Target:T1", ""), 3, "has no Target"),
    (SPANS + EVENT + "A3\tImplicitTarget E1", 3, "also marked ImplicitTarget"),
    (SPANS + EVENT.replace("Category", "Topic"), 3, "has no Category"),
    (SPANS + EVENT.replace("Polarity", "Mood"), 3, "has no Polarity"),
    (SPANS + EVENT.replace("negative", "bad"), 5, "'bad' is not a polarity"),
    (SPANS + EVENT + "A3\tPolarity E1 positive", 6, "second Polarity"),
    ((SPANS + EVENT).replace("Opinion", "Opinon"), 3, "its type Opinon"),
    (SPANS + EVENT + "#1\tAnnotatorNotes T1\texact={", 1, "damaged"),
]


def test_all_faults_of_a_folder_are_listed_at_once(tmp_path):
    for number, (ann, _, _) in enumerate(BROKEN, 1):
        save(tmp_path, ann, name=number)
    save(tmp_path, "", text=None, name="lost")
    save(tmp_path, "", name="old").joinpath("old.txt").write_bytes(b"one\ncaf\xe9")
    save(tmp_path, SPANS + EVENT, name="sound")
    expected = [(f"{number}.ann", line, words) for number, (_, line, words) in enumerate(BROKEN, 1)]
    expected += [("lost.ann", None, "lost.txt, is missing"), ("old.txt", 2, "not UTF-8")]
    found = faults(tmp_path)
    assert [fault[:2] for fault in found] == [fault[:2] for fault in expected]
    for (_, _, problem), (_, _, words) in zip(found, expected, strict=True):
        assert words in problem


def test_only_a_mark_makes_a_review_without_opinions(tmp_path):
    save(tmp_path, "T1\tChecked 0 3\tThe", name="nothing_to_mark")
    save(tmp_path, "", name="opened")
    save(tmp_path, "T1\tTarget 4 8\tsoup", name="begun")
    folder = brat.read_folder(save(tmp_path, None, name="not_done"))
    assert folder.reviews == [Review("nothing_to_mark", TEXT)]
    assert folder.unannotated == [Review(name, TEXT) for name in ("not_done", "begun", "opened")]
    assert "not_done.txt" in " ".join(folder.notes)
    assert ": 2 (begun.ann, opened.ann)" in folder.notes[-1]


def test_an_exact_note_on_a_trigger_is_still_read(tmp_path):
    ann = "T1\tTarget 4 8\tsoup\nT2\tOpinion 0 0\t\n" + EVENT + '#1\tAnnotatorNotes T2\texact={"text": "icy"}'
    assert quads(tmp_path, ann)[0].opinion == Span("icy")


def test_another_scheme_is_not_read_as_reviews_without_opinions(tmp_path):
    assert "The types are Dish" in faults(save(tmp_path, "T1\tDish 4 8\tsoup"))[0][2]


def test_a_folder_without_documents_is_refused(tmp_path):
    assert "no .txt and .ann files" in faults(tmp_path)[0][2]


def test_batches_in_folders_and_single_documents(tmp_path):
    for name in ("10", "2", "._2"):
        save(tmp_path / "batch", SPANS + EVENT, name=name)
    assert [review.id for review in brat.read(tmp_path)] == ["batch/2", "batch/10"]
    for name in ("2.ann", "2.txt"):
        assert formats.read(tmp_path / "batch" / name) == [Review("2", TEXT, (QUAD,))]


def test_two_annotators_are_not_read_as_one_corpus(tmp_path):
    for annotator in ("first", "second"):
        brat.write([Review("7", TEXT)], tmp_path / annotator)
    with pytest.raises(RoastError, match="one annotator's folder at a time"):
        brat.read(tmp_path)
