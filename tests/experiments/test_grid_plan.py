from collections import Counter
from dataclasses import replace

import pytest
from click.testing import CliRunner

from roast_absa import RoastError
from roast_absa.cli import main
from roast_absa.corpus import census
from roast_absa.experiments import Run, cluster, grid, keys, records
from roast_absa.experiments.grid import Selection
from roast_absa.experiments.plan import duration, estimate, make_plan
from roast_absa.experiments.run import setting_names
from roast_absa.files import BUNDLE
from roast_absa.methods.registry import BUILT_IN
from roast_absa.methods.settings import Training

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture(autouse=True)
def no_corpus(monkeypatch, tmp_path):
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "nothing"))


def store(run, on_gpu=False):
    key = keys.keys_from_census([run])[run]
    training = Training(epoch_seconds=[100.0])
    record = records.Record(
        records.RECORD_FORMAT, run, key, run.domain, training, "abacus", 1, 0, 110.0, {}, [], on_gpu
    )
    records.write(record)
    return record


def test_the_paper_grid_is_58_cells_and_span_pair_seed_by_seed(monkeypatch):
    monkeypatch.setattr(census, "has", lambda *part: True)
    runs = grid.runs(Selection("paper"))
    assert Counter(run.method == "span-pair" for run in runs) == {False: 58 * 5, True: 7 * 5}
    assert [run.seed for run in runs] == sorted(run.seed for run in runs)
    assert {run.setting for run in runs} == {"", "joint"}


def test_without_telugu_quads_only_its_triplets_are_learnt(monkeypatch):
    monkeypatch.setattr(census, "has", lambda *part: part != ("movies_telugu", "train", "quads"))
    plan = make_plan(Selection("laptop", domains=["movies_telugu"]))
    assert {(run.task, run.setting) for run in plan.pending} == {("aste", "aste2-train")}
    assert {run.method for run in plan.pending} == {"span-pair", "gas", "paraphrase"}
    assert len(plan.blocked) == 6
    assert "movies_telugu/quads/train.txt" in plan.summary()


def test_filters_and_default_settings():
    assert sorted(run.method for run in grid.runs(Selection())) == sorted(BUILT_IN)
    tasd = grid.runs(Selection("laptop", tasks=["tasd"], domains=["hotels"]))
    assert {run.method: run.setting for run in tasd} == {
        **dict.fromkeys(("span-pair", "gas", "paraphrase"), ""),
        **dict.fromkeys(("tas-bert-bio", "tas-bert-to"), "sampled"),
    }
    assert grid.runs(Selection("laptop", settings=["shipped"])) == [
        Run("span-pair", "roast", "english", "laptop", 0, "shipped")
    ]
    assert {run.task for run in grid.runs(Selection("paper", settings=["aste2"]))} == {"aste"}
    with pytest.raises(RoastError, match="bmrc does aste, not roast"):
        grid.runs(Selection("paper", methods=["bmrc"], tasks=["roast"]))
    with pytest.raises(RoastError, match="Unknown domain 'hotel'"):
        grid.runs(Selection("paper", domains=["hotel"]))


def test_finished_runs_are_skipped_until_their_settings_change(monkeypatch):
    selection = Selection("paper", ["bdtf"], domains=["hotels"], seeds=[0, 1])
    first, second = grid.runs(selection)
    old = store(first)
    assert make_plan(selection).pending == {second: []}
    monkeypatch.setitem(BUILT_IN["bdtf"].recipes["paper"], "epochs", 2 * old.settings.epochs)
    assert make_plan(selection).pending[first] == ["epochs"]
    assert "stale: epochs changed" in make_plan(selection).listing()
    assert estimate([first], [old]) == {first: (210, "abacus")}
    new = store(first)
    assert old.path.is_file()
    assert records.load_all() == [new]


def test_an_estimate_leaves_out_the_wait_for_a_shared_core():
    run = Run("gas", "roast", "coursera", "laptop")
    training = Training(epoch_seconds=[100.0], epoch_cpu_seconds=[50.0])
    shared = replace(store(run), training=training, workers=2)
    assert estimate([run], [shared]) == {run: (55, "abacus")}
    on_four_threads = replace(shared, training=replace(training, epoch_cpu_seconds=[400.0]))
    for record in (replace(shared, on_gpu=True), replace(shared, workers=1), on_four_threads):
        assert estimate([run], [record]) == {run: (110, "abacus")}


def test_a_dry_run_estimates_from_records_and_writes_nothing(home):
    store(Run("gas", "roast", "coursera", "laptop"))
    before = sorted(home.rglob("*"))
    options = "reproduce --profile laptop --method gas --method bmrc --domain coursera --dry-run"
    output = CliRunner().invoke(main, options).output
    assert "1 finished, 3 to do" in output
    assert "Estimate for 2, one at a time: 4 min, from runs on abacus." in output
    assert "No estimate for 1" in output
    assert sorted(home.rglob("*")) == before


def test_a_dry_run_of_the_paper_profile_assumes_gpu_times_until_a_gpu_has_measured_them():
    options = "reproduce --profile paper --method bdtf --domain hotels --dry-run"
    seconds = (
        60 + 10 * len(census.load("hotels", "train", "quads")) * BUILT_IN["bdtf"].assumed_gpu_seconds / 1000
    )
    store(Run("bdtf", "aste", "hotels", "paper", 0))
    assumed = CliRunner().invoke(main, options).output
    assert f"Assumed for 4 (marked ~), one at a time on an H100: {duration(4 * seconds)}" in assumed
    assert "not measured" in assumed and "abacus" not in assumed
    on_cpu = CliRunner().invoke(main, f"{options} --device cpu").output
    assert "from runs on abacus" in on_cpu and "Assumed" not in on_cpu
    store(Run("bdtf", "aste", "hotels", "paper", 1), on_gpu=True)
    measured = CliRunner().invoke(main, options).output
    assert "Estimate for 3, one at a time: 6 min" in measured and "Assumed" not in measured
    assert all(spec.assumed_gpu_seconds for spec in BUILT_IN.values())


def test_shards_are_disjoint_and_complete_though_records_appear_between_their_starts():
    whole = Selection("paper", ["bdtf", "bmrc"], domains=["hotels"])
    store(Run("bdtf", "aste", "hotels", "paper", 2))
    wanted, done = list(make_plan(whole).pending), []
    for number in (2, 3, 1):
        done += [store(run).run for run in make_plan(replace(whole, shard=(number, 3))).pending]
    assert sorted(done) == sorted(wanted) and len(done) == 9
    assert grid.runs(replace(whole, shard=(11, 11))) == []


def test_shards_get_their_part_of_each_method_and_keep_the_order_of_the_grid():
    whole = grid.runs(Selection("paper"))
    shares = [grid.runs(Selection("paper", shard=(number, 8))) for number in range(1, 9)]
    assert sorted(run for share in shares for run in share) == sorted(whole)
    assert {sum(run.method.startswith("tas-bert") for run in share) for share in shares} == {5}
    assert all(share == sorted(share, key=whole.index) for share in shares)


@pytest.mark.parametrize(
    ("shard", "message"), [("0/4", "from 1 to N"), ("5/4", "from 1 to N"), ("3", "2/8"), ("/4", "2/8")]
)
def test_a_shard_that_does_not_exist_is_refused(shard, message):
    result = CliRunner().invoke(main, ["reproduce", "--dry-run", "--shard", shard])
    assert result.exit_code and message in result.stderr


def test_a_profile_that_needs_the_corpus_says_how_to_get_it():
    result = CliRunner().invoke(main, "reproduce --profile laptop --seed 99")
    assert result.exit_code == 1
    assert "Run `roast download`" in result.stderr


def test_help_names_every_setting():
    words = CliRunner().invoke(main, "reproduce --help", terminal_width=200).output
    assert [name for name in setting_names() if name not in words] == []


def test_workers_share_the_cores_and_take_the_gpus_in_turn(monkeypatch):
    monkeypatch.setattr(cluster, "cores", lambda: 8)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert cluster.worker_environments(4) == [
        {"OMP_NUM_THREADS": "2", "ROAST_WORKERS": "2", "CUDA_VISIBLE_DEVICES": gpu} for gpu in "2525"
    ]
    assert cluster.worker_environments(2, "cpu") == [{"OMP_NUM_THREADS": "4", "ROAST_WORKERS": "2"}] * 2
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert cluster.worker_environments(1)[0]["OMP_NUM_THREADS"] == "3"


def test_a_dry_run_names_a_damaged_census_file(home):
    store(Run("gas", "roast", "coursera", "laptop"))
    damaged = home / "data" / "census" / "coursera" / "quads-dev.json.xz"
    damaged.parent.mkdir(parents=True)
    damaged.write_bytes((BUNDLE / damaged.relative_to(home)).read_bytes()[:-50])
    result = CliRunner().invoke(main, "reproduce --profile laptop --dry-run")
    assert result.exit_code == 1 and str(damaged) in result.stderr
