"""The scorer that came with GAS and Paraphrase, emulated to measure what its quirks are worth.

It parses gold back from the tokenised and truncated target, turns a malformed clause into a tuple of
blanks, lets blanks match blanks, and counts every repeat of a right tuple as another hit.
`tally` runs at prediction time, where the text is; `rescore` needs only the counts that it left.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from roast_absa.methods.generative.parsing import UNKNOWN
from roast_absa.methods.generative.templates import Template
from roast_absa.scoring import Score

#: The originals keep 128 tokens, of which one is the start or end token.
KEPT_TOKENS = 127


def strict_tuples(template: Template, text: str) -> list[tuple[str, ...]]:
    """One tuple per clause; empty unless the clause holds each separator just as often as the template."""
    opening, closing = template.brackets
    separator = template.separator if opening else template.separator.strip()
    expected = Counter(template.layout[2:-1:2])
    tuples = []
    for piece in text.replace(UNKNOWN, "").split(separator):
        clause = piece.strip()
        clause = clause[len(opening) : len(clause) - len(closing)]
        body = clause.removeprefix(template.layout[0])
        regular = all(body.count(fixed) == count for fixed, count in expected.items())
        fields = next(template.splits(clause), {}) if regular else {}
        tuples.append(tuple(" ".join(value.split()) for name, value in fields.items() if name != "echo"))
    return tuples


def tally(template: Template, gold: str, output: str, prefix: str) -> dict[str, int]:
    """Text-free counts for one review, from its decoded target and output."""
    wanted, found = strict_tuples(template, gold), strict_tuples(template, output)
    hits = [item for item in found if item in wanted]
    real = [item for item in hits if item]
    counts = {
        "gold": len(wanted),
        "predicted": len(found),
        "hits": len(hits),
        "blank_hits": len(hits) - len(real),
        "repeat_hits": len(real) - len(set(real)),
    }
    return {f"{prefix}_{name}": count for name, count in counts.items()}


def rescore(diagnostics: Iterable[Mapping[str, int]]) -> dict[str, Score]:
    """A prediction pass under each way of scoring: exact match first, then one more quirk at a time.

    Repeats can take an F1 past 100.
    """
    total: Counter[str] = Counter()
    for review in diagnostics:
        total.update(review)

    def counts(prefix: str, discount: int = 0) -> Score:
        return Score(
            total[f"{prefix}_hits"] - discount, total[f"{prefix}_predicted"], total[f"{prefix}_gold"]
        )

    return {
        "exact match, not normalised": counts("raw"),
        "strict parser": counts("strict", total["strict_blank_hits"] + total["strict_repeat_hits"]),
        "+ repeats count": counts("strict", total["strict_blank_hits"]),
        "+ blanks match blanks": counts("strict"),
        "+ cut at 128 tokens (the original)": counts("truncated"),
    }
