"""A notebook's code, run in this process with other parameters."""

from contextlib import chdir

import nbformat

from roast_absa.files import BUNDLE


def read(name):
    return nbformat.read(BUNDLE / "notebooks" / f"{name}.ipynb", as_version=4)


def run(name, cells=None, /, **parameters):
    """The variables after the first so many code cells, or after all."""
    names = {}
    with chdir(BUNDLE / "notebooks"):
        for cell in [cell for cell in read(name).cells if cell.cell_type == "code"][:cells]:
            exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", ()):
                assert parameters.keys() <= names.keys()
                names |= parameters
    return names
