import subprocess
import sys

import pytest

from roast_absa.errors import RoastError
from roast_absa.files import protect, remember


@pytest.mark.parametrize(
    "content",
    [
        b'{"text": "Nice bed.", "quads": [{"target": "bed", "polarity": "positive"}]}\n',
        b'{"text": "Nice bed.", "tuples": [["rooms", "positive"]]}\n',
        b"Nice bed .####[([1], [0], 'POS')]\n",
        b"Nice bed .\t1,2 ROOMS#COMFORT 2 0,1\n",
        b"review;aspect;verdict\r\nNice bed.;bed;Positive\r\n",
        b"PK\x03\x04\x14\x00",
    ],
)
def test_labels_are_replaced_only_by_force(tmp_path, content):
    (path := tmp_path / "gold").write_bytes(content)
    with pytest.raises(RoastError, match=r"may hold labels.*--force"):
        protect(path)
    protect(path, force=True)


@pytest.mark.parametrize("content", ["", "id,text\n1,A positive surprise.\n", '{"text": "a", "quads": []}'])
def test_a_file_without_labels_is_replaced_unless_it_is_read_only(tmp_path, content):
    (path := tmp_path / "out").write_text(content)
    protect(path)
    path.chmod(0o444)
    with pytest.raises(RoastError, match="read-only"):
        protect(path)


def test_a_command_replaces_its_own_output_until_it_is_edited(tmp_path):
    (path := tmp_path / "out.csv").write_text("text,polarity\nNice bed.,negative\n")
    remember(path, "predict")
    protect(path, maker="predict")
    with pytest.raises(RoastError):
        protect(path, maker="clean")
    path.write_text("text,polarity\nNice bed.,positive\n")
    with pytest.raises(RoastError, match="edited"):
        protect(path, maker="predict")


STOPPED = """
import pathlib, signal
from roast_absa.cli import download, main
from roast_absa.files import replacing

def work(**options):
    with replacing(pathlib.Path("out.csv")) as scratch:
        scratch.write_text("A private review.")
        signal.raise_signal(signal.SIGTERM)

download.command.callback = work
main(["download"])
"""


def test_a_terminated_command_leaves_no_scratch_folder(tmp_path):
    assert subprocess.run([sys.executable, "-c", STOPPED], cwd=tmp_path).returncode == 143
    assert not list(tmp_path.iterdir())
