"""The committed notebooks and their recorded outputs, which nbval compares.

`python -m roast_absa.experiments.notebooks [NAME...]` records them anew.
"""

import ast
import copy
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import nbformat
import papermill
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from roast_absa.errors import RoastError, check_name
from roast_absa.experiments.kernel import execute_notebook
from roast_absa.files import home, replacing

_IMAGES = ("image/png", "image/jpeg")
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_RUN_CELLS = {
    "parameters": "method = task = domain = profile = seed = setting = None",
    "training": "from roast_absa.experiments import Run, execute\n\n"
    "execute(Run(method, task, domain, profile, seed, setting)).summary()",
}


def names() -> list[str]:
    """The notebooks, in reading order."""
    return sorted(found.stem for found in (home() / "notebooks").glob("[0-9][0-9]_*.ipynb"))


def path(name: str) -> Path:
    """Where a notebook is."""
    return home() / "notebooks" / f"{name}.ipynb"


def log_path(name: str) -> Path:
    """Where the last execution of a notebook, or of a run's notebook, is kept."""
    return home() / "build" / "executed" / f"{name}.ipynb"


def read(name: str) -> NotebookNode:
    """A notebook as committed."""
    try:
        notebook: NotebookNode = nbformat.read(path(name), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise RoastError(f"{path(name)} is not a notebook: {error}") from error
    return notebook


def for_runs(name: str | None) -> NotebookNode:
    """What a run executes: the cells of its method's notebook that are tagged `parameters` or `training`.

    A method without such cells gets two that do the same.
    """
    cells = read(name).cells if name else []
    if not any("training" in _tags(cell) for cell in cells):
        cells = [new_code_cell(code, metadata={"tags": [tag]}) for tag, code in _RUN_CELLS.items()]
    kept = [cell for cell in cells if _RUN_CELLS.keys() & _tags(cell)]
    notebook: NotebookNode = new_notebook(cells=kept, metadata=_METADATA)
    return notebook


def defaults(name: str) -> dict[str, Any]:
    """The literal values in a notebook's parameters cell."""
    values = {}
    for parameter, found in papermill.inspect_notebook(read(name)).items():
        with suppress(ValueError, SyntaxError):
            values[parameter] = ast.literal_eval(found["default"])
    return values


def refresh(name: str, executed: NotebookNode, *, force: bool = False) -> bool:
    """Store the outputs of a default execution, if any that nbval compares changed. True if stored."""
    committed, fresh = read(name), stripped(executed)
    if [cell.source for cell in committed.cells] != [cell.source for cell in fresh.cells]:
        return False  # It was edited while it ran, and the edit matters more.
    if not force and _compared(committed) == _compared(fresh) and committed == stripped(committed):
        return False
    with replacing(path(name)) as new:
        nbformat.write(fresh, new)
    return True


def stripped(executed: NotebookNode) -> NotebookNode:
    """Without what papermill adds, timestamps and paths among it, and with each stream in one piece."""
    notebook = copy.deepcopy(executed)
    notebook.metadata = nbformat.from_dict(_METADATA)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if cell.cell_type == "code":
            noise = "stderr" if _ignored(cell) else ""  # Warnings name this machine's folders.
            cell.outputs = _joined([output for output in cell.outputs if output.get("name") != noise])
    return notebook


def _joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def _compared(notebook: NotebookNode) -> list[Any]:
    """For each code cell, whether it has run, and its outputs as far as nbval looks at them."""
    return [
        (
            cell.execution_count is None,
            [] if _ignored(cell) else list(map(_seen, cell.outputs)),
        )
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


def _ignored(cell: NotebookNode) -> bool:
    return "nbval-ignore-output" in _tags(cell)


def _tags(cell: NotebookNode) -> list[str]:
    return list(cell.metadata.get("tags", []))


def _seen(output: NotebookNode) -> tuple[Any, ...]:
    shown = {kind: value for kind, value in output.get("data", {}).items() if kind not in _IMAGES}
    return output.get("name"), output.get("text"), shown


@click.command()
@click.argument("wanted", metavar="[NAME]...", nargs=-1)
@click.option("--force", is_flag=True, help="Also store changed pictures and outputs that nbval ignores.")
def main(wanted: tuple[str, ...], force: bool) -> None:
    """Execute notebooks (all by default) with their default parameters, and record their outputs."""
    for name in [Path(given).stem for given in wanted] or names():
        log = log_path(name)
        try:
            check_name("notebook", name, names())
            executed = execute_notebook(read(name), cwd=path(name).parent, log=log)
            changed = refresh(name, executed, force=force)
        except RoastError as error:
            advice = f"\nSee {log}" if log.exists() else ""
            raise click.ClickException(f"{name}: {error}{advice}") from error
        click.echo(f"{name}: {'recorded' if changed else 'unchanged'}")


if __name__ == "__main__":
    main()
