"""Tables 6–9 and 11 and the analyses, on made-up records whose answers are known."""

import io
from dataclasses import replace

import pandas as pd
import pytest
import synthetic_records as synthetic
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import formats
from roast_absa.corpus import census, sample
from roast_absa.corpus.domains import ENGLISH
from roast_absa.corpus.release import SPLITS
from roast_absa.experiments import Run, records
from roast_absa.report import cells, ledger
from roast_absa.report.paper import findings, summary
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


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "no-corpus"))


def run(method="paraphrase", profile="laptop", seed=0, setting="", task="roast", domain="coursera"):
    return Run(method, task, domain, profile, seed, setting)


def cell(table, row, column="coursera"):
    found = runtime.cells() if table == "11" else scores.cells()
    return next(c for c in found if (c.table, c.row, c.column) == (table, row, column))


def lines(table, name):
    return [row[1:] for row in table.rows if row[0] == name]


def test_without_records_every_published_cell_has_a_reason_and_no_value():
    found = {(c.table, c.row, c.column): c for c in scores.cells() + runtime.cells()}
    for printed in (c for number in (*scores.NUMBERS, "11") for c in cells.published_cells(number)):
        ours = found[printed.table, printed.row, printed.column]
        assert (ours.published, ours.measured) == (printed.published, "")
        assert ours.note.startswith("Not run")
    assert "--method bmrc --task aste --domain hotels" in cell("6", "bmrc", "hotels").note


@pytest.mark.skipif(census.has("movies_telugu", "train"), reason="the census has the Telugu training file")
def test_a_missing_corpus_file_is_the_reason_and_the_stand_in_gets_its_own_row():
    synthetic.write([run("gas", setting="aste2-train", task="aste", domain="movies_telugu")])
    blocked = cell("9", "gas", "aste_movies_telugu")
    assert not blocked.measured and "movies_telugu/quads/train.txt" in blocked.note
    assert cell("9", "gas+aste2-train", "aste_movies_telugu").measured == "100.00"


def test_the_fullest_run_fills_a_cell_and_smaller_ones_are_marked():
    synthetic.write([run(setting="short")], synthetic.silent)
    assert lines(scores.table("8"), "Paraphrase†‡")[0][:4] == ["26.11", "–", "37.27", "0.00"]
    synthetic.write([run()])
    assert cell("8", "paraphrase").measured == "100.00"
    assert "no test of the paper's figure" in cell("8", "paraphrase").note

    synthetic.write([run(profile="paper", seed=0)])
    synthetic.write([run(profile="paper", seed=1)], synthetic.silent)
    (line,) = lines(scores.table("8"), "Paraphrase")
    assert line == ["26.11", "–", "37.27", "50.00 ± 70.71", "46.03", "–", "39.28", "–", "37.17"]
    assert "Our recipes (2 seeds throughout). Paraphrase: t5-base, 20 epochs." in scores.table("8").notes
    assert len(uncertainty.scores_table().rows) == 3


def test_a_method_with_several_recipes_has_one_line_and_a_note():
    synthetic.write([run(profile="paper", domain="hotels"), run(), run(domain="amazon_ff")])
    table = scores.table("8")
    assert lines(table, "Paraphrase")[0][1::2] == ["100.00†‡", "100.00†‡", "100.00", "–"]
    recipes = "t5-small, 6 epochs on Amazon_FF and Coursera; t5-base, 20 epochs on Hotels."
    assert f"Our recipes (1 seed throughout). Paraphrase: {recipes}" in table.notes


def test_the_highest_score_on_each_official_test_set_is_bold():
    synthetic.write([run("gas"), run("gas", setting="resplit", domain="hotels")])
    table = scores.table("8")
    bold = {(table.rows[y][0], *table.frame.columns[x]) for y, x in table.bold}
    published = {("Paraphrase", column, "paper") for column in ("Amazon_FF", "Hotels", "Phones_Eng", "Mean")}
    assert bold == {("GAS†‡", "Coursera", "ours"), *published}
    assert lines(table, "GAS (resplit)†‡") == [["", "", "", "", "", "100.00", "", "", ""]]


def test_the_csv_of_a_result_table_has_plain_numbers():
    synthetic.write([run(seed=0)])
    synthetic.write([run(seed=1)], synthetic.silent)
    place = ("Paraphrase", "Coursera")
    f1, minutes = (
        pd.read_csv(io.StringIO(table.csv()), index_col=["Method", "Domain"])
        for table in (scores.table("8"), runtime.table())
    )
    assert f1.loc[place].tolist() == ["ROAST", 37.27, 50, 70.71, 2, "†‡", "t5-small, 6 epochs"]
    assert minutes["Measured"].dropna().to_dict() == {place: 2}


def test_another_split_never_fills_the_papers_cell():
    synthetic.write([run("bmrc", setting="aste2", task="aste")])
    assert cell("6", "bmrc").measured == ""
    assert (cell("6", "bmrc+aste2").published, cell("6", "bmrc+aste2").measured) == ("", "100.00")


def test_a_stale_record_is_left_out_and_named():
    (record,) = synthetic.write([run()])
    record.path.unlink()
    records.write(replace(record, key=replace(record.key, version=0)))
    assert cell("8", "paraphrase").measured == ""
    assert "stale (changed since: version)" in cell("8", "paraphrase").note
    assert ledger.runs().empty


def test_the_english_mean_needs_all_four_domains_from_one_recipe():
    synthetic.write([run(domain=domain) for domain in ENGLISH[:3]])
    synthetic.write([run(domain=ENGLISH[3], setting="short")])
    assert not [c for c in scores.cells() if c.column == scores.MEAN]
    synthetic.write([run(domain=ENGLISH[3])], synthetic.silent)
    assert cell("8", "paraphrase", scores.MEAN).measured == "75.00"


def test_unseen_f1_and_the_interval():
    def odd_reviews_only(review, rng):
        return review.quads * (int(review.id.rpartition("-")[2]) % 2)

    synthetic.write([run()], odd_reviews_only)
    (row,) = ledger.runs().itertuples()
    low, high = uncertainty.interval(evidence.chosen()[0])
    assert row.f1_unseen == 100 and 55 < low < row.f1 < high < 75


def test_only_a_full_size_run_can_reproduce_or_refute():
    synthetic.write([run("gas")], synthetic.silent)
    found = summary.on_scores()
    assert not found.reproduced and not found.differs and "-35.4" in found.undecided[0]
    assert "57 of the 58" in found.not_run[0]

    synthetic.write([run(profile="paper")], synthetic.silent)
    assert "Paraphrase in ROAST on Coursera (-37.27)" in summary.on_scores().differs[0]

    def nearly_a_quarter(review, rng):
        return review.quads * (int(review.id.rpartition("-")[2]) % 9 in (0, 4))

    synthetic.write([run("gas", "paper")], nearly_a_quarter)
    assert "1 of 2 full-size reruns" in summary.on_scores().reproduced[0]


def test_the_paired_test_takes_the_best_baseline_and_says_when_it_is_reduced():
    synthetic.write([run("span-pair", setting="joint")])
    synthetic.write([run("gas")], synthetic.silent)
    synthetic.write([run(seed=0), run(seed=1)], synthetic.noisy(0.5))
    (duel,) = uncertainty.duels()
    assert (duel.baseline.method, duel.seeds) == ("paraphrase", 1)
    assert duel.outcome.difference == pytest.approx(100 - duel.baseline.first.score.f1)
    assert duel.outcome.p_value < 0.001
    assert (
        "SpanPair is ahead in 1 (" in findings.paired_tests()[0]
        and "says little" in findings.paired_tests()[0]
    )
    assert "(joint)† has a mean F1 of 100.00 in ROAST (the paper's best: 37.17)" in findings.span_pair()[0]


def test_losses_and_draws_are_told_as_such():
    synthetic.write([run("span-pair"), run("gas", "paper", task="aste")], synthetic.silent)
    synthetic.write([run("gas", "paper")])
    [sentence] = findings.paired_tests()
    assert sentence.endswith("SpanPair is behind in 1 (by 100.0 F1) and not clearly apart from it in 1.")


def test_the_ranking_of_reruns_is_set_against_the_papers():
    synthetic.write([run()])
    assert findings.rankings()[0].startswith("No test set")
    synthetic.write([run("gas")], synthetic.silent)
    order, caveat = findings.rankings()
    assert order == "In ROAST on Coursera the paper's order holds: Paraphrase and GAS."
    assert "below full size" in caveat
    synthetic.write([run()], synthetic.noisy(0.5))
    synthetic.write([run("gas")])
    sentence, _ = findings.rankings()
    assert "the paper has Paraphrase and GAS" in sentence and "for 1 of 1 swapped pair" in sentence


@pytest.mark.parametrize(
    ("device", "workers", "minutes", "rate"),
    [
        (synthetic.CPU, 1, "2.00", "41.3"),
        (synthetic.CPU, 2, "1.00*", "82.6*"),
        (synthetic.GPU, 2, "2.00*", "41.3*"),
    ],
)
def test_a_shared_processor_is_timed_by_processor_seconds(device, workers, minutes, rate):
    synthetic.write([run(profile="paper")], device=device, workers=workers)
    assert cell("11", "paraphrase").measured == minutes.rstrip("*")
    assert lines(runtime.cost_table(), "Paraphrase") == [
        ["ROAST", "Coursera", "t5-base", minutes, "2.0", rate, device]
    ]


def test_seeds_that_ran_alone_are_preferred_for_timing():
    synthetic.write([run(seed=0), run(seed=1)], workers=2)
    synthetic.write([run(seed=2)])
    assert cell("11", "paraphrase").measured == "2.00"


def test_the_shipped_models_epoch_is_joint_and_shared():
    synthetic.write([run("span-pair", setting="shipped")])
    timed = cell("11", "span-pair+shipped", "english")
    assert timed.measured == "1.00" and "all four English domains" in timed.note
    assert cell("11", "span-pair").measured == ""


def test_transfer_marks_the_training_domain_and_the_translated_one():
    synthetic.write([run("span-pair", domain="phones_hindi"), run("span-pair", domain="phones_eng")])
    plain = "100.00"
    assert transfer.language_table().rows[0][3:] == [plain, plain, plain, plain + "§", f"[{plain}]", plain]
    assert transfer.domain_table().rows[0][3:] == [plain, plain, plain, f"[{plain}]"]
    assert lines(transfer.domain_table(), "Hotels") == [["not run", "–", "–", "–", "–", "–"]]
    assert cell("6", "span-pair", "hotels").measured == ""


def test_a_wrong_prediction_explains_one_gold_tuple():
    gold = {
        ("soup", "food", "hot", "positive"),
        ("tea", "food", "hot", "positive"),
        (None, "a", "b", "neutral"),
    }
    predicted = {("the soup", "food", "hot", "positive"), (None, "a", "b", "negative")}
    assert +errors.fates(gold, predicted) == {"Target": 1, "Polarity": 1, "Missed": 1}


KEYS = st.sets(st.tuples(*[st.sampled_from([None, "a", "b"])] * 3, st.sampled_from(["positive", "negative"])))


@given(KEYS, KEYS)
def test_every_gold_tuple_has_one_fate(gold, predicted):
    found = errors.fates(gold, predicted)
    assert found.total() == len(gold) and found["Found"] == len(gold & predicted)
    assert sum(found[element] for element in errors.ELEMENTS) <= len(predicted - gold)


def test_errors_by_length_and_implicitness_add_up():
    synthetic.write([run()], lambda review, rng: [quad for quad in review.quads if quad.target])
    (series,) = evidence.widest()
    kinds = errors.by_implicitness(series)
    assert (kinds["Explicit"].f1, kinds["Implicit target"].f1) == (100, 0)
    assert sum(score.gold for score in errors.by_length(series).values()) == series.first.score.gold
    assert errors.by_length(series)["Under 50"].gold == sum(
        len(review.keys())
        for review, words in zip(series.first.gold, census.tokens("coursera", "test"), strict=True)
        if words < 50
    )
    assert errors.shares(series)["Found"] == pytest.approx(series.first.score.recall)
    assert lines(errors.inexpressible_table(), "Paraphrase") == [["ROAST", "Coursera", "400", "3", "0.75"]]


def test_the_scorers_quirk_is_untested_on_phones_until_there_is_a_record():
    counts = {"truncated_gold": 5, "truncated_predicted": 5, "truncated_hits": 2}
    synthetic.write([run()], synthetic.silent, diagnostics=counts)
    assert original_scorer.table().rows[0][-2:] == ["40.00", "+40.00"]
    assert "untested" in findings.scorer_quirks()[0] and "+40.00" in findings.scorer_quirks()[1]
    synthetic.write([run(domain="phones_eng")], synthetic.silent, diagnostics=counts)
    assert "40.00 under the original scorer; the paper reports 39.28" in findings.scorer_quirks()[0]


def test_expected_calibration_error_weighs_bins_by_size():
    answers = [(0.25, True), *[(0.25, False)] * 3, (0.9, True), (1.0, False)]
    assert calibration.reliability(answers).to_numpy().tolist() == [[0.25, 0.25, 4], [0.95, 0.5, 2]]
    assert calibration.expected_error(answers) == pytest.approx(0.45 * 2 / 6)


def test_calibration_of_a_model_that_is_always_right():
    synthetic.write(
        [run("span-pair")], lambda review, rng: [replace(quad, score=0.8) for quad in review.quads]
    )
    assert calibration.table().rows[0][-3:] == ["0.800", "1.000", "0.200"]


def test_the_calibration_curve_leaves_out_a_nearly_empty_bin():
    def one_sure_mistake(review, rng):
        quads = [replace(quad, score=0.55) for quad in review.quads]
        return [replace(quads[0], polarity="conflict", score=0.95)] if review.id.endswith("-1") else quads

    synthetic.write([run("span-pair")], one_sure_mistake)
    assert calibration.reliability(calibration.answers(calibration.groups()[0]))["Right"].tolist() == [1, 0]
    assert calibration.plot().data["Right"].tolist() == [1]


def test_a_users_dataset_gets_its_own_table_and_enters_none_of_the_papers(tmp_path):
    for split in SPLITS:
        formats.write(
            sample.load("hotels", split),
            tmp_path / "data" / "datasets" / "english" / "inns" / f"{split}.jsonl",
        )
    synthetic.write([run(domain="inns")])
    assert ledger.runs()[["domain", "f1"]].to_numpy().tolist() == [["inns", 100]]
    assert not evidence.current().series
    [table] = uncertainty.dataset_tables()
    assert (table.name, table.rows[0][:3], table.rows[0][7]) == (
        "dataset_inns",
        ["Paraphrase†‡", "ROAST", "inns"],
        "100.00",
    )
