"""A method notebook that reads its data and writes a real record, but trains nothing."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

PARAMETERS = """\
method = "gas"
task = "roast"
domain = "phones_eng"
profile = "quick"
seed = 0
setting = ""
"""
WORK = """\
import os, pathlib, time
from roast_absa.experiments import Run, data, keys, records
from roast_absa.methods.settings import Training

run = Run(method, task, domain, profile, seed, setting)
{before}
training = Training(reviews=len(data.load(run).train), epoch_seconds=[100.0])
facts = {{name: os.environ.get(name, "") for name in ("ROAST_HOME", "OMP_NUM_THREADS", "ROAST_DEVICE")}}
workers = int(os.environ["ROAST_WORKERS"])
key = keys.key_from_corpus(run)
measured = training, "abacus", workers, 0, 110.0, facts, []
records.write(records.Record(records.RECORD_FORMAT, run, key, domain, *measured))
"""


def write(path, before=""):
    cells = [
        new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
        new_code_cell(WORK.format(before=before), metadata={"tags": ["training"]}),
        new_code_cell("raise RuntimeError('A run executes no teaching cell.')"),
    ]
    metadata = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python 3"}}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)
