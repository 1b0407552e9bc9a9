import os
from functools import cache

import pytest
from hypothesis import settings

os.environ.setdefault("TQDM_DISABLE", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def notes_of_written_files(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def small_encoder():
    return "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """From a kind of backbone, such as "roberta", to the folder of a very small one."""
    import cut_down

    return cache(lambda kind: cut_down.write(kind, tmp_path_factory.mktemp(kind)))
