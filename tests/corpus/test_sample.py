import csv
import re
from collections import Counter

import pytest

from roast_absa import files
from roast_absa.corpus import sample
from roast_absa.errors import RoastError
from roast_absa.formats import jsonl
from roast_absa.positions import inside_word, occurrences
from roast_absa.reviews import POLARITIES, Span, identity

each_domain = pytest.mark.parametrize("domain", sample.DOMAINS)


@pytest.fixture(scope="module")
def labelled():
    return sample.load() + jsonl.read(sample.FOLDER / "bicycles.jsonl")


def quads(reviews):
    return [quad for review in reviews for quad in review.quads]


def phrases(reviews):
    return [span for quad in quads(reviews) for span in (quad.target, quad.opinion) if span]


def categories(reviews):
    return {quad.category for quad in quads(reviews)}


def varies(reviews, fixed, free):
    """Whether two quads of one review share the `fixed` elements and differ in the `free` one."""
    for review in reviews:
        rows = {tuple(getattr(quad, name) for name in (*fixed, free)) for quad in review.quads}
        shared = Counter(row[:-1] for row in rows if all(row))
        if any(count > 1 for count in shared.values()):
            return True
    return False


def test_domains_have_their_stated_sizes(labelled):
    sizes = Counter(review.domain for review in labelled)
    assert sizes == {"phones_eng": 60, "hotels": 60, "phones_hindi": 20, "movies_telugu": 20, "bicycles": 40}


def test_no_id_or_text_occurs_twice(labelled):
    assert len({review.id for review in labelled}) == len(labelled)
    assert len({identity(review.text) for review in labelled}) == len(labelled)


def test_offsets_cover_their_phrases_as_whole_words(labelled):
    for review in labelled:
        for span in phrases([review]):
            cuts = [cut for fragment in span.spans for cut in fragment]
            assert span == Span.at(review.text, *span.spans), review.id
            assert cuts == sorted(set(cuts)), review.id
            assert not any(inside_word(review.text, cut) for cut in cuts), review.id


def test_tuples_follow_the_guidelines(labelled):
    for review in labelled:
        assert sorted(category for category, _ in review.tuples) == sorted(categories([review]))
        for category, polarity in review.tuples:
            leanings = {quad.polarity for quad in review.quads if quad.category == category} - {"neutral"}
            assert polarity == ("conflict" if len(leanings) > 1 else min(leanings, default="neutral"))


@each_domain
def test_splits_divide_a_domain_70_10_20(domain):
    whole = sample.load(domain)
    parts = [sample.load(domain, split) for split in sample.SPLITS]
    assert [100 * len(part) / len(whole) for part in parts] == [70, 10, 20]
    assert {review for part in parts for review in part} == set(whole)
    assert all(quads(part) for part in parts)
    assert categories(parts[0]) == categories(whole)


def test_a_split_without_a_domain_spans_all_domains():
    assert sample.load(split="dev") == [
        review for name in sample.DOMAINS for review in sample.load(name, "dev")
    ]


@each_domain
def test_guidelines_list_exactly_the_categories_in_use(domain):
    lines = (files.BUNDLE / "docs" / "reference" / "guidelines.md").read_text(encoding="utf-8").splitlines()
    (row,) = [line for line in lines if line.startswith("|") and f"`{domain}`" in line]
    assert set(re.findall(r"`(\w+ \w+)`", row)) == categories(sample.load(domain))


@each_domain
def test_every_domain_has_the_hard_cases(domain):
    reviews = sample.load(domain)
    assert {quad.polarity for quad in quads(reviews)} == set(POLARITIES)
    assert any(quad.target is None and quad.opinion for quad in quads(reviews))
    assert any(quad.opinion is None and quad.target for quad in quads(reviews))
    assert any(len(span.spans) > 1 for span in phrases(reviews))
    assert any(not review.quads for review in reviews)
    assert varies(reviews, ["opinion"], "target")
    assert varies(reviews, ["target"], "opinion")
    assert varies(reviews, ["target", "opinion"], "category")
    assert any(
        quad.target.spans[0] in occurrences(review.text, quad.target.text)[1:]
        for review in reviews
        for quad in review.quads
        if quad.target
    ), "no target is a later mention of a repeated phrase"


@pytest.mark.parametrize("domain", ["phones_eng", "hotels"])
@pytest.mark.parametrize("separator", [" is ", " because ", ", "])
def test_english_spans_contain_template_separators(domain, separator):
    assert any(separator in span.text for span in phrases(sample.load(domain)))


def test_first_review_is_a_teaching_example():
    first = sample.load("phones_eng", "train")[0]
    assert [quad.polarity for quad in first.quads] == ["positive", "negative", "negative"]
    assert [quad.target and quad.target.text for quad in first.quads] == ["screen", "battery", None]


def test_unlabelled_reviews_are_new(labelled):
    with (sample.FOLDER / "reviews.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [list(row) for row in rows] == [["id", "stars", "body"]] * 20
    assert {identity(row["body"]) for row in rows}.isdisjoint(identity(review.text) for review in labelled)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"domain": "coursera"}, "sample domain 'coursera'.*hotels"),
        ({"split": "val"}, "sample split 'val'.*dev"),
    ],
)
def test_unknown_names_are_refused_with_the_choices(arguments, message):
    with pytest.raises(RoastError, match=message):
        sample.load(**arguments)
