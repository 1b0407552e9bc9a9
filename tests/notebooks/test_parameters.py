"""The values that the parameter cells list, and what a wrong one shows."""

import re
from itertools import product

import nbformat
import notebook_cells
import pytest

from roast_absa import RoastError
from roast_absa.corpus import sample
from roast_absa.corpus.cleaning import STEPS
from roast_absa.corpus.domains import DOMAINS
from roast_absa.experiments import Run, notebooks
from roast_absa.experiments.kernel import NotebookFailed, execute_notebook
from roast_absa.experiments.run import setting_names
from roast_absa.formats.registry import FORMATS
from roast_absa.labelling import curation
from roast_absa.methods.recipes import PROFILES
from roast_absa.methods.registry import BUILT_IN


def comments(name):
    """The comment above each parameter."""
    cells = [cell for cell in notebooks.read(name).cells if "parameters" in cell.metadata.get("tags", ())]
    found = re.findall(r"^((?:#.*\n)*)(\w+) = ", "".join(cell.source for cell in cells), re.MULTILINE)
    return {parameter: comment for comment, parameter in found}


def quoted(comment):
    return set(re.findall(r'"(.*?)"', comment))


@pytest.mark.parametrize("name", notebooks.names())
def test_every_parameter_says_what_it_takes(name):
    assert list(comments(name)) == list(notebooks.defaults(name))
    assert all(comments(name).values())


@pytest.mark.parametrize("name", sorted({spec.notebook for spec in BUILT_IN.values()}))
def test_a_methods_notebook_lists_the_valid_values(name):
    specs = [spec for spec in BUILT_IN.values() if spec.notebook == name]
    runs = [
        Run(spec.name, task, "hotels", "laptop", 0, setting)
        for spec in specs
        for task, setting in product(spec.tasks, setting_names())
    ]
    assert {parameter: quoted(comment) for parameter, comment in comments(name).items()} == {
        "method": {spec.name for spec in specs},
        "task": {task for spec in specs for task in spec.tasks},
        "domain": set(DOMAINS),
        "profile": set(PROFILES),
        "seed": set(),
        "setting": {run.setting for run in runs if not run.conflict()},
    }
    assert quoted(comments(name)["domain"].splitlines()[0]) == set(sample.DOMAINS)


def test_the_labelling_notebooks_list_the_valid_values():
    cleaning = comments("01_cleaning")
    assert quoted(cleaning["skip"]) == set(STEPS)
    assert quoted(cleaning["drop"]) == set(curation.FLAGS)
    assert quoted(cleaning["out"]) == set(curation.OUTPUTS)
    endings = {ending for format in FORMATS.values() for ending in format.destination_endings if ending}
    assert quoted(comments("02_brat_import")["out"]) == endings


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("01_cleaning", {"source": "absent.csv"}, "absent.csv does not exist. A relative path starts from"),
        ("01_cleaning", {"source": None}, "source must be a path"),
        ("01_cleaning", {"column": "review"}, "review"),
        ("01_cleaning", {"column": 2}, "column must be text"),
        ("01_cleaning", {"skip": "emojis"}, "Choose from: mojibake"),
        ("01_cleaning", {"split": "no"}, "split must be True or False"),
        ("02_brat_import", {"categories": "absent.txt"}, "absent.txt does not exist"),
        ("03_agreement", {"annotators": "../data/sample/hotels.jsonl"}, "at least two annotators"),
        ("03_agreement", {"annotators": []}, "at least two annotators"),
        ("03_agreement", {"shown": "all"}, "shown must be a whole number"),
        ("11_paraphrase", {"method": "gas"}, "Choose from: paraphrase"),
        ("11_paraphrase", {"task": "quads"}, "Choose from: roast"),
        ("11_paraphrase", {"domain": "coursera"}, "The sample has no coursera"),
        ("11_paraphrase", {"setting": None}, "setting must be text"),
        ("11_paraphrase", {"seed": "1"}, "seed must be a whole number"),
        ("11_paraphrase", {"setting": "sampled"}, "only for tas-bert"),
        ("30_your_reviews", {"to_correct": 0}, "to_correct must be a whole number from 1"),
    ],
)
def test_a_wrong_parameter_stops_the_next_cell(name, parameters, message):
    with pytest.raises(RoastError, match=message):
        notebook_cells.run(name, 2, **parameters)


def test_a_mistake_shows_as_one_message_and_a_bug_keeps_its_traceback(tmp_path):
    notebook, log = notebooks.read("03_agreement"), tmp_path / "log.ipynb"
    notebook.cells[3:] = [
        nbformat.v4.new_code_cell("1 / 0", metadata={"tags": ["raises-exception"]}),
        nbformat.v4.new_code_cell("open('absent')", metadata={"tags": ["raises-exception"]}),
        nbformat.v4.new_code_cell("parameters.number('shown', 'all')"),
    ]
    with pytest.raises(NotebookFailed, match="RoastError: shown must be"):
        execute_notebook(notebook, cwd=notebooks.path("03_agreement").parent, log=log)
    outputs = [output for cell in nbformat.read(log, 4).cells for output in cell.get("outputs", ())]
    bug, absent, mistake = (output.traceback for output in outputs if output.output_type == "error")
    assert "Traceback" in "".join(bug)
    assert absent == ["Error: [Errno 2] No such file or directory: 'absent'"]
    assert mistake == ["Error: shown must be a whole number from 0 up, not 'all'."]
