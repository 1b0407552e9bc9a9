import numpy as np
import pytest
import torch
from encoder_cases import REVIEWS, assert_same_step, pad, prepared
from torch.nn.functional import cross_entropy

from roast_absa.methods.bmrc.method import agreed, match_spans
from roast_absa.methods.bmrc.queries import SPAN_KINDS
from roast_absa.methods.pieces import SENTIMENTS, Passage
from roast_absa.reviews import Review

WIDTH = 40


def plain_states(method, question, ids, hidden=()):
    """One sequence, padded to the longest of the data set. Returns [CLS] and the review's states."""
    opening = method.tokenizer(question)["input_ids"]
    row = pad([opening + [0 if at in hidden else piece for at, piece in enumerate(ids)]], WIDTH)
    segments = pad([[0] * len(opening)], WIDTH, 1)
    states = method.network.backbone(row, attention_mask=row != 0, token_type_ids=segments)[0][0]
    return states[0], states[len(opening) : len(opening) + len(ids)]


def plain_span_loss(method, kind, question, ids, extents):
    logits = method.network.boundaries(plain_states(method, question, ids)[1]).view(len(ids), 4, 2, 2)
    total = 0
    for side in (0, 1):
        labels = [int(at in [extent[side] for extent in extents]) for at in range(len(ids))]
        head = logits[:, SPAN_KINDS.index(kind), side]
        total += (
            cross_entropy(head.cpu(), torch.tensor(labels), torch.tensor([1.0, 3.0]), reduction="sum") / 2
        )
    return total


def plain_loss(method, passage, gold, slots):
    """Three queries for each of `slots` triplets, filled up with the first."""
    ids = passage.ids
    total = plain_span_loss(method, "A", "what aspects ?", ids, [triplet.target for triplet in gold])
    total += plain_span_loss(method, "O", "what opinions ?", ids, [triplet.opinion for triplet in gold])
    labelled = {at for triplet in gold for first, last in triplet[:2] for at in range(first, last + 1)}
    for target, opinion, polarity in gold + gold[:1] * (slots - len(gold)):
        t, o = passage.span(target).text, passage.span(opinion).text
        part = plain_span_loss(method, "AO", f"what opinion given the aspect {t} ?", ids, [opinion])
        part += plain_span_loss(method, "OA", f"what aspect does the opinion {o} describe ?", ids, [target])
        own = {at for first, last in (target, opinion) for at in range(first, last + 1)}
        question = f"what sentiment given the aspect {t} and the opinion {o} ?"
        logits = method.network.sentiment(plain_states(method, question, ids, labelled - own)[0])
        total += (part + cross_entropy(logits.cpu(), torch.tensor(SENTIMENTS.index(polarity)))) / slots
    return total


@pytest.mark.parametrize("budget", [60, 10_000])
def test_distinct_weighted_queries_give_the_plain_loss_and_gradients(budget, monkeypatch):
    method, batch = prepared("bmrc")
    monkeypatch.setattr(method, "token_budget", lambda: budget)
    plain = sum(plain_loss(method, *labelled, slots=3) for labelled in method.labelled(REVIEWS, 0))
    assert [len(lessons) for lessons in batch] == [10, 2, 5, 7]
    assert_same_step(method, batch, plain)


def test_an_end_takes_the_most_probable_start_since_the_last_end():
    starts = [0.9, 0.6, 0.0, 0.0, 0.8, 0.5]
    ends = [0.0, 0.0, 0.9, 0.9, 0.8, 0.9]
    assert match_spans(np.array([starts, ends]).T, longest=5) == pytest.approx({(0, 2): 0.9, (4, 4): 0.8})


def test_a_start_too_far_back_is_passed_over():
    probabilities = np.array([[0.9, 0.64, 0.0], [0.0, 0.0, 1.0]]).T
    assert match_spans(probabilities, longest=2) == pytest.approx({(1, 2): 0.8})
    assert match_spans(probabilities, longest=1) == {}


def test_a_pair_needs_both_directions_or_a_sure_score():
    passage = Passage(0, "", (7, 8, 7, 9, 5), (), (), ())
    first, again, sure, unsure = [((t, t), (o, o)) for t, o in [(0, 1), (2, 1), (3, 1), (4, 1)]]
    kept = agreed(passage, {first: 0.6, unsure: 0.89}, {again: 0.7, sure: 0.9})
    assert kept == {first: 0.6, again: 0.7, sure: 0.9}


def test_a_query_about_long_phrases_still_fits_beside_a_full_passage():
    method, _ = prepared("bmrc")
    passage = method.cut([Review("1", "good " * 900)], method.asker.longest)[0]
    assert method.asker.ask("S", passage, (0, 150), (151, 300)).size() == method.positions
