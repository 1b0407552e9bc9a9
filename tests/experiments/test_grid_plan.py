from collections import Counter

import pytest
from click.testing import CliRunner

from roast_absa import RoastError
from roast_absa.cli import main
from roast_absa.corpus import census
from roast_absa.experiments import Run, cluster, grid, keys, records
from roast_absa.experiments.grid import Selection
from roast_absa.experiments.plan import estimate, make_plan
from roast_absa.experiments.run import setting_names
from roast_absa.files import BUNDLE
from roast_absa.methods.registry import BUILT_IN
from roast_absa.methods.settings import Training

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture(autouse=True)
def no_corpus(monkeypatch, tmp_path):
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "nothing"))


def store(run):
    key = keys.keys_from_census([run])[run]
    training = Training(epoch_seconds=[100.0])
    record = records.Record(
        records.RECORD_FORMAT, run, key, run.domain, training, "abacus", 1, 0, 110.0, {}, []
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


def test_a_dry_run_estimates_from_records_and_writes_nothing(home):
    store(Run("gas", "roast", "coursera", "laptop"))
    before = sorted(home.rglob("*"))
    options = "reproduce --profile laptop --method gas --method bmrc --domain coursera --dry-run"
    output = CliRunner().invoke(main, options).output
    assert "1 finished, 3 to do" in output
    assert "Estimate for 2, one at a time: 4 min, from runs on abacus." in output
    assert "No estimate for 1" in output
    assert sorted(home.rglob("*")) == before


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
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert cluster.worker_environments(1)[0]["OMP_NUM_THREADS"] == "3"


def test_a_dry_run_names_a_damaged_census_file(home):
    store(Run("gas", "roast", "coursera", "laptop"))
    damaged = home / "data" / "census" / "coursera" / "quads-dev.json.xz"
    damaged.parent.mkdir(parents=True)
    damaged.write_bytes((BUNDLE / damaged.relative_to(home)).read_bytes()[:-50])
    result = CliRunner().invoke(main, "reproduce --profile laptop --dry-run")
    assert result.exit_code == 1 and str(damaged) in result.stderr
