import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

import roast_absa

MANUAL = Path(__file__).parents[2] / "docs" / "analyst" / "pipelines.md"


def test_the_manuals_dask_script_gives_what_one_process_does(tmp_path, extractor):
    texts = ["The staff were very friendly.", None, "The room was dirty.", "Great food, but slow delivery."]
    table = pd.DataFrame({"id": range(4), "score": [5, 3, 1, 4], "review": texts})
    (tmp_path / "reviews").mkdir()
    for number, part in enumerate([table[:2], table[2:2], table[2:]]):
        part.to_parquet(tmp_path / "reviews" / f"{number}.parquet", index=False)
    (tmp_path / "script.py").write_text(re.search("```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1])
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True)
    expected = table.join(extractor(texts).to_frame(text=False).rename(columns={"score": "score_predicted"}))
    assert expected["polarity"].count() >= 3
    found = pd.read_parquet(tmp_path / "opinions")
    pd.testing.assert_frame_equal(found, expected.reset_index(drop=True), check_dtype=False, atol=1e-3)


def test_a_pipe_carries_utf_8_and_a_log_gets_no_progress_bars():
    variables = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    done = subprocess.run(
        [sys.executable, "-m", "roast_absa", "predict", "-", "--out", "-"],
        input="The café was dirty.\n".encode(),
        env=variables | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["text"] == "The café was dirty."
    assert done.stderr.startswith(b"standard input has 1 row")
    assert b"reviews/s" not in done.stderr


def test_no_module_needs_what_windows_lacks_in_order_to_load():
    for path in Path(roast_absa.__file__).parent.rglob("*.py"):
        lines = ast.parse(path.read_bytes()).body
        imported = {name.name for line in lines if isinstance(line, ast.Import) for name in line.names}
        imported |= {line.module for line in lines if isinstance(line, ast.ImportFrom)}
        assert imported.isdisjoint({"resource", "fcntl", "pwd", "grp", "termios", "posix"}), path
