"""What the records show, in sentences. Every claim is computed, so it follows the records as they change."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from roast_absa.corpus import domains
from roast_absa.corpus.domains import DOMAINS
from roast_absa.report.cells import published_value
from roast_absa.report.results import (
    calibration,
    errors,
    evidence,
    original_scorer,
    runtime,
    scores,
    transfer,
    uncertainty,
)
from roast_absa.report.results.evidence import Series
from roast_absa.report.results.uncertainty import LEVEL
from roast_absa.wording import counted, extent, listed

#: The published figure that an independent rerun did not reach.
_PHONES_CELL = ("8", "paraphrase", "phones_eng")


def span_pair() -> list[str]:
    """SpanPair against the best published figures, on the English mean and in Hindi and Telugu."""
    english = [(number, *row) for number in "867" for row in scores.our_english_rows(number)]
    systems = evidence.grouped(english, lambda row: row[1][0].label + row[1][0].marks)
    sentences = [_against_best_means(name, rows) for name, rows in systems.items()]
    abroad = [e for e in scores.result_cells("9") if e.series and e.series.ours and e.series.official]
    for row in evidence.grouped(abroad, lambda entry: (entry.row, entry.domain)).values():
        sentences.append(_against_best_cells(row))
    return sentences or ["SpanPair has no record yet that covers English, Hindi or Telugu."]


def rankings() -> list[str]:
    """For each test set with several rerun baselines, whether they fall in the paper's order."""
    rerun = (cell for cell in scores.result_cells() if cell.gap is not None)
    columns = evidence.grouped(rerun, lambda cell: (cell.task, cell.domain)).values()
    ranked = [cells for cells in columns if len(cells) > 1]
    sentences = list(map(_ranking, ranked))
    if reduced := sum(any(cell.series and cell.series.marks for cell in cells) for cells in ranked):
        which = (
            "Each such order rests" if reduced == len(ranked) else f"Of these orders, {reduced} may depend"
        )
        sentences.append(f"{which} on runs below full size, which can cost one method more than another.")
    return sentences or ["No test set has records of two baselines, so no ranking can be checked."]


def paired_tests() -> list[str]:
    duels = [duel for duel in uncertainty.duels() if duel.ours.ours]
    if not duels:
        return ["No test set has records of both SpanPair and a baseline, so there is no paired test."]
    decided = [duel.outcome.difference for duel in duels if duel.outcome.p_value < LEVEL]
    outcomes = [
        f"{side} in {len(gaps)} (by {extent(gaps)} F1)"
        for side, sign in {"ahead": 1, "behind": -1}.items()
        if (gaps := [sign * gap for gap in decided if sign * gap > 0])
    ]
    if level := len(duels) - len(decided):
        outcomes.append(f"not clearly apart from it in {level}")
    text = (
        f"Of {counted(len(duels), 'paired test')} against our best rerun of a baseline, at p < {LEVEL}, "
        f"SpanPair is {listed(outcomes)}."
    )
    if reduced := sum(bool(duel.baseline.marks) for duel in duels):
        which = "Every such baseline" if reduced == len(duels) else f"In {reduced} of the tests the baseline"
        text += (
            f" {which} had a smaller model or less training than in the paper, so the test says little about "
            "the method at full size."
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
        f"Leaving out the test reviews that occur in train matters most to {_name(most)}, whose F1 goes from "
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
        f"reviews a second, and the slowest is {slow.label}{slow.marks} at {rate[slow]:.1f}." + caveat
    ]


def transfers() -> list[str]:
    """For each training language, SpanPair at home and elsewhere."""
    sentences = []
    carried = (row for row in transfer.rows() if any(series.first.evaluation.transfer for series in row))
    for language, rows in evidence.grouped(carried, lambda row: DOMAINS[row[0].run.domain].language).items():
        tested = [series for row in rows for series in row]
        own = [series for series in tested if not series.first.evaluation.transfer]
        clean = [series for series in tested if series not in own and not transfer.leaks(series)]
        leaking = "".join(
            f" That leaves out its {series.f1:.1f} on {domains.LABELS[series.domain]}, whose reviews it "
            "partly knows in translation."
            for series in filter(transfer.leaks, tested)
        )
        sentences.append(
            f"Trained on one domain in {language}, SpanPair scores {extent(s.f1 for s in own)} F1 there, and "
            f"{extent(s.f1 for s in clean)} on other domains.{leaking}"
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
        lost = listed(f"the {name.lower()} in {mean[name]:.1f}%" for name in ranked)
        sentences.append(
            f"Some gold quads are missed by one element alone. As a share of all gold quads, and averaged "
            f"over {counted(len(quads), 'result')}, that element is {lost}."
        )
    kinds = [errors.by_implicitness(series) for series in shown]
    pairs = [(k["Implicit target"].f1, k["Explicit"].f1) for k in kinds if k["Implicit target"].gold]
    lower = sum(implicit < explicit for implicit, explicit in pairs)
    sentences.append(
        f"Implicit targets are harder than explicit ones in {lower} of {counted(len(pairs), 'result')}."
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
            f"the original scorer; the paper reports {printed}."
        )
        if phones.marks:
            text += " Ours is not a full-size run, so it cannot settle what the scorer did to that figure."
    others = sorted((series for series in found if series is not phones), key=original_scorer.gain)
    if not others:
        return [text]
    changes = extent(map(original_scorer.gain, others), "+.2f")
    return [text, f"In our other reruns it changes F1 by {changes}, and is kindest to {_name(others[-1])}."]


def reliability() -> list[str]:
    groups = calibration.groups()
    if not groups:
        return ["There is no SpanPair record to check the probabilities on."]
    return list(map(_calibration_error, groups))


def _ranking(cells: Sequence[scores.ResultCell]) -> str:
    printed = {cell.series: float(cell.published) for cell in cells if cell.series}
    ours, theirs = (sorted(printed, key=key, reverse=True) for key in (lambda s: s.f1, printed.__getitem__))
    place = f"In {cells[0].task.upper()} on {domains.LABELS[cells[0].domain]}"
    order = listed(series.label for series in ours)
    swapped = [(one, other) for one, other in combinations(ours, 2) if printed[one] < printed[other]]
    if not swapped:
        return f"{place} the paper's order holds: {order}."
    firm = sum(uncertainty.compare(*pair).outcome.p_value < LEVEL for pair in swapped)
    if firm:
        verdict = (
            f"The gap is beyond chance (p < {LEVEL}) for {firm} of {counted(len(swapped), 'swapped pair')}."
        )
    else:
        verdict = "Chance could explain that."
    published = listed(series.label for series in theirs)
    return f"{place} the order changes. We find {order}; the paper has {published}. {verdict}"


def _against_best_means(name: str, rows: Sequence[tuple[str, Sequence[Series], float]]) -> str:
    means = (
        f"{mean:.2f} in {row[0].task.upper()} (the paper's best: {scores.best_published_mean(number)[1]:.2f})"
        for number, row, mean in rows
    )
    wins = [each.f1 > scores.best_published(number, each.domain) for number, row, _ in rows for each in row]
    return (
        f"On English, {name} has a mean F1 of {listed(means)}. It is above every published score in "
        f"{sum(wins)} of these {len(wins)} combinations of task and domain."
    )


def _against_best_cells(row: Sequence[scores.ResultCell]) -> str:
    found = [(entry, entry.series) for entry in row if entry.series]
    pairs = (
        f"{series.f1:.2f} in {entry.task.upper()} "
        f"(the paper's best: {scores.best_published('9', entry.column):.2f})"
        for entry, series in found
    )
    first = found[0][1]
    return f"On {DOMAINS[first.domain].language}, {first.label}{first.marks} scores {listed(pairs)}."


def _name(series: Series) -> str:
    return f"{series.label}{series.marks} in {series.task.upper()} on {domains.LABELS[series.domain]}"


def _calibration_error(group: Sequence[Series]) -> str:
    """Pooling lets one domain's errors cancel another's, so a pooled figure comes with its range."""
    pooled = calibration.expected_error(calibration.answers(group))
    by_domain = (calibration.expected_error(calibration.answers([series])) for series in group)
    text = f"{calibration.name(group)} has an expected calibration error of {extent(by_domain, '.3f')}"
    return f"{text} by domain, and {pooled:.3f} with the domains pooled." if len(group) > 1 else f"{text}."
