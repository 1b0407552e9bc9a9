"""What the records show, in sentences. Every claim is computed, so it follows the records as they change."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from roast_absa.corpus import domains
from roast_absa.corpus.domains import ENGLISH
from roast_absa.report.cells import published_value
from roast_absa.report.results import (
    calibration,
    errors,
    evidence,
    naming,
    original_scorer,
    runtime,
    scores,
    transfer,
    uncertainty,
)
from roast_absa.report.results.evidence import Series
from roast_absa.wording import counted, extent, listed

_LEVEL = 0.05
#: The published figure that an independent rerun did not reach.
_PHONES_CELL = ("8", "paraphrase", "phones_eng")


def span_pair() -> list[str]:
    """SpanPair against the best published figures, on the English mean and in Hindi and Telugu."""
    sentences = []
    for number in "867":
        sentences += [_against_best_mean(number, *row) for row in scores.our_english_rows(number)]
    abroad = [e for e in scores.result_cells("9") if e.series and e.series.ours and e.series.official]
    for row in evidence.grouped(abroad, lambda entry: (entry.row, entry.domain)).values():
        sentences.append(_against_best_cells(row))
    return sentences or ["SpanPair has no record yet that covers English, Hindi or Telugu."]


def rankings() -> list[str]:
    """For each test set with several rerun baselines, whether they fall in the paper's order."""
    rerun = (cell for cell in scores.result_cells() if cell.gap is not None)
    columns = evidence.grouped(rerun, lambda cell: (cell.task, cell.domain)).values()
    sentences = [_ranking(cells) for cells in columns if len(cells) > 1]
    return sentences or ["No test set has records of two baselines, so no ranking can be checked."]


def paired_tests() -> list[str]:
    duels = [duel for duel in uncertainty.duels() if duel.ours.ours]
    if not duels:
        return ["No test set has records of both SpanPair and a baseline, so there is no paired test."]
    decided = [duel.outcome.difference > 0 for duel in duels if duel.outcome.p_value < _LEVEL]
    text = (
        f"In {counted(len(duels), 'paired test')} against the best rerun baseline, SpanPair is ahead at "
        f"p < {_LEVEL} in {sum(decided)} and behind in {len(decided) - sum(decided)}."
    )
    if wins := [duel for duel in duels if duel.outcome.p_value < _LEVEL and duel.outcome.difference > 0]:
        named = (f"{_name(duel.ours)} ({duel.outcome.difference:+.1f})" for duel in wins)
        text += f" The wins are {listed(named)}."
    if reduced := sum(bool(duel.baseline.marks) for duel in duels):
        which = "Every such baseline" if reduced == len(duels) else f"In {reduced} of the tests the baseline"
        text += (
            f" {which} is a reduced run, with a smaller backbone or a shorter schedule, so the test says "
            "little about the method as the paper trained it."
        )
    return [text]


def unseen_reviews() -> list[str]:
    """Where copies of training reviews in the test set move a score most."""
    affected = [s for s in evidence.chosen() if len(set(s.first.evaluation.unseen)) > 1]
    if not affected:
        return ["No recorded test set mixes unseen reviews with copies of training reviews."]
    unseen = {series: series.mean(lambda trial: trial.unseen.f1) for series in affected}
    most = max(affected, key=lambda series: abs(series.f1 - unseen[series]))
    return [
        f"Leaving out the test reviews that occur in train matters most to {_name(most)}: F1 goes from "
        f"{most.f1:.2f} to {unseen[most]:.2f}."
    ]


def speed() -> list[str]:
    """The slowest and fastest system, wherever several were timed on one test set and device."""
    alike = evidence.grouped(
        evidence.widest(), lambda series: (series.domain, runtime.series_cost(series).device)
    )
    group = max(alike.values(), key=len, default=[])
    if len(group) < 2:
        return ["No two methods have been timed on the same test set and device."]
    rate = {series: runtime.series_cost(series).reviews_per_second for series in group}
    slow, *_, fast = sorted(group, key=rate.__getitem__)
    shared = any(runtime.series_cost(series).shared for series in (slow, fast))
    caveat = " The machine was shared, so this is a rough guide and not a benchmark." if shared else ""
    return [
        f"Of {counted(len(group), 'system')} timed on {domains.LABELS[fast.domain]} "
        f"({runtime.series_cost(fast).device}), the fastest is {fast.label}{fast.marks} at {rate[fast]:.1f} "
        f"reviews/s and the slowest {slow.label}{slow.marks} at {rate[slow]:.1f}." + caveat
    ]


def transfers() -> list[str]:
    sentences = []
    for row in transfer.rows():
        own = [series for series in row if not series.first.evaluation.transfer]
        clean = [series for series in row if series not in own and not transfer.leaks(series)]
        leaking = "".join(
            f" That leaves out {series.f1:.1f} on {domains.LABELS[series.domain]}, where translation leaks."
            for series in filter(transfer.leaks, row)
        )
        if clean:
            sentences.append(
                f"Trained on {transfer.source(row[0])}, SpanPair scores {fmean(s.f1 for s in own):.1f} there "
                f"and {extent(s.f1 for s in clean)} in {counted(len(clean), 'other domain')}.{leaking}"
            )
    return sentences or ["No record tests SpanPair outside its training domains yet."]


def mistakes() -> list[str]:
    shown = evidence.widest()
    if not shown:
        return ["There is no record to analyse yet."]
    gains = [errors.tolerant_f1(series) - series.first.score.f1 for series in shown]
    sentences = [f"Accepting phrases that only overlap the gold adds {extent(gains)} F1."]
    if quads := [errors.shares(series) for series in shown if series.task == "roast"]:
        mean = {name: fmean(shares[name] for shares in quads) for name in errors.ELEMENTS}
        ranked = sorted(mean, key=mean.__getitem__, reverse=True)
        sentences.append(
            f"Averaged over {counted(len(quads), 'row')} of the ROAST task, the shares of gold quads lost to "
            f"one wrong element are: {listed(f'{name.lower()} {mean[name]:.1f}%' for name in ranked)}."
        )
    kinds = [errors.by_implicitness(series) for series in shown]
    pairs = [(k["Implicit target"].f1, k["Explicit"].f1) for k in kinds if k["Implicit target"].gold]
    lower = sum(implicit < explicit for implicit, explicit in pairs)
    sentences.append(
        f"F1 is lower on implicit targets than on explicit tuples in {lower} of {counted(len(pairs), 'row')}."
    )
    return sentences


def scorer_quirks() -> list[str]:
    """Whether the scorer's quirks can explain Paraphrase's published lead on English phones."""
    found, printed = original_scorer.series(), published_value(*_PHONES_CELL)
    cell = next(c for c in scores.result_cells() if (c.table, c.row, c.column) == _PHONES_CELL)
    phones = cell.series if cell.series in found else None
    if phones is None:
        text = (
            f"Whether the scorer explains Paraphrase's published {printed} on Phones_Eng is untested: "
            "there is no record of that run."
        )
    else:
        original = original_scorer.steps(phones)[-1]
        text = (
            f"On Phones_Eng our Paraphrase ({phones.model}) scores {phones.f1:.2f}, and {original:.2f} under "
            f"the original scorer. That is {original - float(printed):+.2f} from the published {printed}, "
            f"against {phones.f1 - float(printed):+.2f} with our scorer."
        )
        if phones.marks:
            text += " It is a reduced run, so it cannot settle what the scorer did to the paper's."
    others = sorted((series for series in found if series is not phones), key=original_scorer.gain)
    ends = dict.fromkeys(others[:1] + others[-1:])
    changes = listed(f"{original_scorer.gain(series):+.2f} for {_name(series)}" for series in ends)
    between = "between " if len(ends) > 1 else ""
    return [text, f"Elsewhere the original scorer changes F1 by {between}{changes}."] if others else [text]


def reliability() -> list[str]:
    groups = calibration.groups()
    if not groups:
        return ["There is no SpanPair record to check the probabilities on."]
    return [f"The expected calibration error is {'; '.join(map(_calibration_error, groups))}."]


def _ranking(cells: Sequence[scores.ResultCell]) -> str:
    printed = {cell.series: float(cell.published) for cell in cells if cell.series}
    ours, theirs = (sorted(printed, key=key, reverse=True) for key in (lambda s: s.f1, printed.__getitem__))
    place = f"{cells[0].task.upper()} on {domains.LABELS[cells[0].domain]}"
    order = " > ".join(f"{series.label}{series.marks} {series.f1:.1f}" for series in ours)
    swapped = [(one, other) for one, other in combinations(ours, 2) if printed[one] < printed[other]]
    if not swapped:
        return f"{place}: the paper's order holds, with {order}."
    firm = sum(uncertainty.compare(*pair).outcome.p_value < _LEVEL for pair in swapped)
    return (
        f"{place}: we measure {order}, where the paper has {' > '.join(series.label for series in theirs)}. "
        f"Of the {counted(len(swapped), 'pair')} in another order, "
        f"a paired test separates {firm} at p < {_LEVEL}."
    )


def _against_best_mean(number: str, series: Sequence[Series], mean: float) -> str:
    (best, best_mean), first = scores.best_published_mean(number), series[0]
    wins = sum(each.f1 > scores.best_published(number, each.domain) for each in series)
    return (
        f"{first.task.upper()}, English: {first.label}{first.marks} averages {mean:.2f} F1 against a "
        f"published {best_mean:.2f} for {naming.system(best)}, and exceeds the best published figure in "
        f"{wins} of {len(ENGLISH)} domains."
    )


def _against_best_cells(row: Sequence[scores.ResultCell]) -> str:
    found = [(entry, entry.series) for entry in row if entry.series]
    pairs = (
        f"{series.f1:.2f} in {entry.task.upper()} "
        f"(best published: {scores.best_published('9', entry.column):.2f})"
        for entry, series in found
    )
    first = found[0][1]
    return f"{domains.LABELS[first.domain]}: {first.label}{first.marks} scores {listed(pairs)}."


def _name(series: Series) -> str:
    return f"{series.label}{series.marks} in {series.task.upper()} on {domains.LABELS[series.domain]}"


def _calibration_error(group: Sequence[Series]) -> str:
    """Pooling lets one domain's errors cancel another's, so a pooled figure comes with its range."""
    text = f"{calibration.expected_error(calibration.answers(group)):.3f} for {calibration.name(group)}"
    by_domain = (calibration.expected_error(calibration.answers([series])) for series in group)
    return f"{text} pooled, and {extent(by_domain, '.3f')} by domain" if len(group) > 1 else text
