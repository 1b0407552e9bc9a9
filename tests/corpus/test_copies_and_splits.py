import random
import string
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz import fuzz, process

from roast_absa import writing_systems
from roast_absa.corpus import duplicates, release, splits
from roast_absa.errors import RoastError
from roast_absa.labelling import curation
from roast_absa.reviews import Review, unseen


def texts(count, length=120):
    draw = random.Random(0)
    return ["".join(draw.choices(string.ascii_lowercase, k=length)) for _ in range(count)]


def reviews(strings):
    return [Review(str(number), text) for number, text in enumerate(strings)]


def test_script_shares():
    assert writing_systems.shares("बैटरी ok 电池很 12 😀।") == {"Devanagari": 0.5, "Han": 0.3, "Latin": 0.2}
    assert writing_systems.shares("ప్లే\u200c") == {"Telugu": 1}
    assert writing_systems.shares("fine") == {"Latin": 1}
    assert writing_systems.shares("4/5 ★") == writing_systems.shares("10") == {}


@pytest.mark.parametrize(
    ("text", "mixed"),
    [
        ("Phone अच्छा है but slow", True),
        ("LG का फ़ोन बहुत हल्का है", False),
        ("電池がすごいカメラ", False),
        ("", False),
    ],
)
def test_code_switching(text, mixed):
    assert writing_systems.is_code_switched(text) is mixed


def test_near_copies_are_found_and_nothing_else():
    first = texts(300)
    edited = [text[:20] + "1" + text[21:70] + text[73:] + "23" for text in first]
    assert duplicates.originals(first + edited) == list(range(300)) * 2


def test_a_shared_template_does_not_make_copies():
    template = "bought this during the sale and it arrived on time " * 2
    assert duplicates.originals([template + text for text in texts(200, 40)]) == list(range(200))


def test_short_texts_and_punctuation():
    assert duplicates.originals(["Good!", "bad", "GOOD", "★★", "★", "", "कमी", "कम"]) == [
        0,
        1,
        0,
        3,
        4,
        5,
        6,
        7,
    ]


def test_flags_name_the_review_that_is_repeated():
    text = "The battery lasts two whole days on one charge"
    found = curation.examine([text, text + " ok", text.upper() + "OK", "", ""])
    assert [(each.flags, each.copy_of) for each in found] == [
        ((), None),
        (("near-copy",), 0),
        (("copy",), 1),
        (("empty",), None),
        (("empty",), None),
    ]


LONG = "A week in the old town. The room was clean, the bed was comfortable and the staff were kind. 4/5"


@pytest.mark.parametrize(
    ("old", "new", "flags"),
    [
        ("comfortable", "comfortible", ("near-copy",)),
        ("town.", "town!! Thanks,", ("near-copy",)),
        (" was ", " was not ", ()),
        ("were", "weren’t", ()),
        ("comfortable", "uncomfortable", ()),
        ("clean", "dirty", ()),
        ("4/5", "1/5", ()),
        ("kind.", "kind 👎", ()),
        ("4/5", "4/5 It has closed", ()),
    ],
)
def test_a_review_that_says_something_else_is_no_copy_to_drop(old, new, flags):
    found = curation.examine([LONG, LONG.replace(old, new)])[1]
    assert (found.flags, found.group) == (flags, 0)


def test_reviews_too_alike_to_split_get_a_message():
    groups = duplicates.originals([f"{LONG} Room {number}" for number in range(100)])
    with pytest.raises(RoastError, match="100 in train, 0 in dev, 0 in test"):
        splits.named_sides(groups)
    assert splits.named_sides([0, 0]) == ["train", "train"]


def test_split_is_70_10_20_and_seeded():
    data = reviews(texts(200) + texts(30))
    assert [len(part) for part in splits.split(data)] == [161, 23, 46]
    assert splits.split(data) == splits.split(data) != splits.split(data, seed=1)


def test_the_default_split_never_changes():
    assert splits.sides(range(10)) == [0, 2, 0, 0, 1, 2, 0, 0, 0, 0]


@given(st.lists(st.tuples(st.integers(0, 15), st.sampled_from(["", " ", "!", " extra"]))), st.integers())
def test_copies_stay_on_one_side_and_no_review_is_lost(picks, seed):
    pool = texts(16)
    data = reviews(pool[number] + suffix for number, suffix in picks)
    parts = splits.split(data, seed=seed)
    assert Counter(review for part in parts for review in part) == Counter(data)
    stems = [{review.text[:120] for review in part} for part in parts]
    assert sum(map(len, stems)) == len(set().union(*stems))


def test_a_small_set_fills_every_side_that_has_a_share():
    assert [len(part) for part in splits.split(reviews(texts(2)), (0.9, 0, 0.1))] == [1, 0, 1]


@pytest.mark.parametrize("shares", [(70, 10, 20), (1.5, -0.5), ()])
def test_impossible_shares_are_refused(shares):
    with pytest.raises(RoastError, match="add up to 1"):
        splits.split([], shares)


@pytest.mark.skipif(not release.has("phones_eng", "train"), reason="needs the corpus")
def test_resplit_closes_the_leak_of_the_release():
    parts = splits.resplit("phones_eng")
    assert [len(part) for part in parts.values()] == [1025, 146, 293]
    assert unseen(parts["test"] + parts["dev"], parts["train"]) == parts["test"] + parts["dev"]


@pytest.mark.skipif(not release.has("phones_hindi", "train"), reason="needs the corpus")
@pytest.mark.parametrize(("domain", "expected"), [("phones_eng", 6), ("phones_hindi", 14)])
def test_the_search_finds_what_comparing_every_pair_finds(domain, expected):
    pooled = [review for name in release.SPLITS for review in release.load(domain, name)]
    distinct = sorted({duplicates.comparable(review.text) for review in pooled})
    alike = process.cdist(distinct, distinct, scorer=fuzz.ratio, score_cutoff=100 * duplicates.SIMILARITY)
    pairs = [(one, other) for one, other in zip(*alike.nonzero(), strict=True) if one < other]
    groups = duplicates.originals(distinct)
    assert [groups[one] == groups[other] for one, other in pairs] == [True] * expected
