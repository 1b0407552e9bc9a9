import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from roast_absa.experiments import notebooks
from roast_absa.experiments.kernel import NotebookFailed, execute_notebook


def test_outputs_are_rewritten_only_when_one_that_nbval_compares_changes(home):
    cells = [
        new_code_cell("import os, time\nprint(os.environ['NUMBER'], flush=True)\nprint('points')"),
        new_code_cell(
            "os.sys.stderr.write(os.sys.prefix)\ntime.time()", metadata={"tags": ["nbval-ignore-output"]}
        ),
    ]
    path = notebooks.path("00_example")
    path.parent.mkdir(parents=True)
    nbformat.write(new_notebook(cells=cells), path)

    def run(number):
        log = home / "{log}.ipynb"
        return execute_notebook(notebooks.read("00_example"), environment={"NUMBER": number}, log=log)

    assert notebooks.refresh("00_example", run("1"))
    recorded = path.read_text()
    assert notebooks.read("00_example").cells[0].outputs[0].text == "1\npoints\n"
    assert not [word for word in ("papermill", "iopub", str(home), sys.prefix) if word in recorded]
    assert not notebooks.refresh("00_example", run("1"))
    assert path.read_text() == recorded

    changed = run("2")
    path.write_text(recorded.replace("time.time()", "time.time() + 1"))
    assert not notebooks.refresh("00_example", changed)
    assert "time.time() + 1" in path.read_text()
    path.write_text(recorded)
    assert notebooks.refresh("00_example", changed)


def test_the_kernel_is_this_python_and_a_failure_keeps_its_traceback(tmp_path, monkeypatch):
    other = tmp_path / "kernels" / "python3" / "kernel.json"
    other.parent.mkdir(parents=True)
    other.write_text('{"argv": ["false"], "display_name": "Other", "language": "python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    notebook = new_notebook(cells=[new_code_cell("import sys\nraise ValueError(sys.prefix)")])
    with pytest.raises(NotebookFailed) as failure:
        execute_notebook(notebook, log=tmp_path / "log.ipynb")
    assert str(failure.value) == f"ValueError: {sys.prefix}"
    assert "Traceback" in (tmp_path / "log.ipynb").read_text()
