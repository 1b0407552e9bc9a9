import os
import shutil
from functools import cache

import pytest
from hypothesis import settings

os.environ.setdefault("TQDM_DISABLE", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def notes_of_written_files(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def phone():
    """A Chromium tab that is 390 px wide."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 390, "height": 800}
        )


@pytest.fixture(scope="session")
def small_encoder():
    return "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """From a kind of backbone, such as "roberta", to the folder of a very small one."""
    import cut_down

    return cache(lambda kind: cut_down.write(kind, tmp_path_factory.mktemp(kind)))
