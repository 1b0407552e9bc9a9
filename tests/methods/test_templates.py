"""Writing quads as text and reading them back, without a model."""

import subprocess
import sys
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import methods
from roast_absa.corpus import domains, release
from roast_absa.methods.generative import templates
from roast_absa.methods.generative.original_scorer import rescore, strict_tuples, tally
from roast_absa.methods.generative.parsing import Aligner, parse
from roast_absa.methods.recipes import recipe
from roast_absa.reviews import POLARITIES, TASKS, Quad, Review, Span

CATEGORIES = ["food quality", "place general"]
TEXT = "We will be back, although the soup was cold."
BACK = Quad(None, "place general", Span("be back"), "positive")
SOUP = Quad(Span("soup"), "food quality", Span("cold"), "negative")
GAS, PARAPHRASE = templates.gas("roast", CATEGORIES), templates.paraphrase("roast", CATEGORIES)


def every_template(categories):
    pairs = [make(task, categories) for make in (templates.gas, templates.paraphrase) for task in TASKS]
    return [*pairs, templates.gen_scl_nat(categories)]


def keys(template, output, text, **options):
    return {quad.key(template.task) for quad in parse(template, output, text, **options).quads}


def test_formats():
    review = Review("1", TEXT, (SOUP, BACK, SOUP))
    assert [template.write(review) for template in every_template(CATEGORIES)] == [
        "(soup, food quality, negative, cold); (NULL, place general, positive, be back)",
        "(soup, cold, negative); (NULL, be back, positive)",
        "(soup, food quality, negative); (NULL, place general, positive)",
        "food quality is bad because soup is cold [SSEP] place general is great because it is be back",
        "It is bad because soup is cold [SSEP] It is great because it is be back",
        "food quality is bad because soup is bad [SSEP] place general is great because it is great",
        "the place overall | THE it IS be back | positive [SSEP] "
        "the food quality | THE soup IS cold | negative",
    ]


def test_category_phrases_are_one_to_one():
    phrases = templates.category_phrases(["DISPLAY#DESIGN_FEATURES", "display features", "os general"])
    assert list(phrases.values()) == ["the display features", "the display features too", "the os overall"]


words = st.lists(
    st.sampled_from(["is", "because", ",", ";", "|", "IS", "(", ")", "OIS", "ok", "é"]), max_size=4
)


@given(words, words, st.booleans(), st.booleans(), st.sampled_from(POLARITIES))
def test_separators_inside_phrases_survive(in_target, in_opinion, has_target, has_opinion, polarity):
    target, opinion = " ".join(["red", *in_target, "soup"]), " ".join(["too", *in_opinion, "cold"])
    quad = Quad(
        Span(target) if has_target else None, "food quality", Span(opinion) if has_opinion else None, polarity
    )
    review = Review("1", f"The {target} came {opinion} but we will be back", (quad, BACK))
    for template in every_template(CATEGORIES):
        assert keys(template, template.write(review), review.text) == review.keys(template.task)


pieces = ["(", "); (", ", ", " is ", " because ", " [SSEP] ", " | THE ", " IS ", " | ", "<unk>", "it", "bad"]


@given(
    st.lists(st.sampled_from([*pieces, "negative", *CATEGORIES]) | st.text(max_size=3)).map("".join),
    st.text(),
)
def test_any_output_gives_known_labels_and_true_offsets(output, text):
    for template in every_template(CATEGORIES):
        reading = parse(template, output, text, normalise=bool(template.brackets[0]))
        assert reading.clauses == len(reading.quads) + reading.malformed + reading.repeated
        for quad in reading.quads:
            assert quad.polarity in POLARITIES
            assert quad.category in (None, *CATEGORIES)
            for span in (quad.target, quad.opinion):
                assert span is None or not span.spans or Span.at(text, *span.spans) == span


def test_faults_are_counted():
    right = "food quality is bad because soup is cold"
    clauses = [right, right, "soup is cold", "pasta is bad because soup is cold", right + "er", right[:-1]]
    reading = parse(PARAPHRASE, " [SSEP] ".join(clauses), TEXT, cut=True)
    assert (reading.clauses, reading.malformed, reading.repeated, reading.unaligned) == (6, 3, 1, 1)
    assert [quad.opinion for quad in reading.quads] == [Span("cold", ((39, 43),)), Span("colder")]


def test_gas_normalisation():
    output = "(soups, food qualities, negativ, was kold.); (NULL, place general, positive, be back)"
    expected = {("soup", "food quality", "was cold.", "negative"), BACK.key()}
    assert keys(GAS, output, TEXT, normalise=True) == expected
    assert keys(GAS, output, TEXT) == {BACK.key()}


@pytest.mark.parametrize(
    ("text", "generated", "found"),
    [
        ("it isn ' t  good", "isn't good", "isn ' t  good"),
        ("so ﬁne… really", "fine...", "ﬁne…"),
        ("under <5 min 👍🏽 yes", "<unk>5 min <unk>", "<5 min 👍🏽"),
        ("बहुत\u00a0अच्छा है", "बहुत अच्छा", "बहुत\u00a0अच्छा"),
        ("Good phone", "good", None),
        ("good and cheap", "good <unk> cheap", None),
    ],
)
def test_alignment_undoes_the_tokeniser_and_nothing_else(text, generated, found):
    assert Aligner(text).find(generated) == found


def test_strict_parser_blanks_a_clause_with_an_extra_separator():
    assert [bool(x) for x in strict_tuples(GAS, "(a, b, c, d); (a, b, c, d , e); (a, b")] == [
        True,
        False,
        False,
    ]
    assert strict_tuples(PARAPHRASE, "a is b because c is d is e [SSEP] a is b because c is d")[0] == ()
    assert strict_tuples(PARAPHRASE, "") == [()]


def test_original_scorer_by_hand():
    right = "food quality is bad because soup is cold"
    gold = f"{right} [SSEP] place general is ok because it is what it is here"
    output = f"{right} [SSEP] {right} [SSEP] nonsense [SSEP] {right}er"
    counts = tally(PARAPHRASE, gold, output, "strict") | tally(PARAPHRASE, right, right, "truncated")
    assert list(map(astuple, rescore([counts]).values()))[1:] == [(1, 4, 2), (2, 4, 2), (3, 4, 2), (1, 1, 1)]
    assert rescore([counts])["+ blanks match blanks"].f1 == 100


def test_parsing_and_rescoring_need_no_torch():
    package = "roast_absa.methods.generative"
    code = f"import sys, {package}.parsing, {package}.original_scorer; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("domain", domains.DOMAINS)
def test_gold_survives_the_round_trip(domain):
    """Through T5's tokeniser too in English. Every fourth training review stands for the rest."""
    if not release.has(domain, "test"):
        pytest.skip("needs the corpus: set ROAST_DATA or run `roast download`")
    train = release.load(domain, "train")[::4] if release.has(domain, "train") else []
    reviews = train + release.load(domain, "test")
    method = methods.create(recipe("paraphrase", "laptop"))
    for template in every_template({quad.key()[1] for review in reviews for quad in review.quads}):
        texts = [template.write(review) for review in reviews]
        if domain in domains.ENGLISH:
            texts = method.decode(method.encode(texts))
        gold = [review.keys(template.task) for review in reviews]
        found = [keys(template, text, review.text) for text, review in zip(texts, reviews, strict=True)]
        assert sum(map(len, map(set.intersection, gold, found))) >= 0.99 * sum(map(len, gold)), (
            template.clause
        )
