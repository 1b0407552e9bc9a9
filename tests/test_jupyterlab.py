"""JupyterLab, started as the README says and used in a browser."""

import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from roast_absa.experiments import notebooks
from roast_absa.files import BUNDLE

NOTEBOOK = "00_overview"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 240

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@pytest.fixture(scope="module")
def lab_url(tmp_path_factory):
    """The first notebook, without its outputs, in a copy of the project with no settings of the user's."""
    tmp_path = tmp_path_factory.mktemp("project")
    for name in ("notebooks", "docs"):
        shutil.copytree(BUNDLE / name, tmp_path / name)
    notebook = notebooks.read(NOTEBOOK)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    (tmp_path / "notebooks" / f"{NOTEBOOK}.ipynb").write_text(json.dumps(notebook))
    arguments = shlex.split(
        re.search(r"jupyter lab ([^`#\n]*)", (BUNDLE / "README.md").read_text("utf-8"))[1]
    )
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / f".{name}") for name in ("CONFIG", "DATA", "RUNTIME")}
    token = secrets.token_hex()
    options = [
        *("--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", "--port=0"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | private | {"JUPYTER_TOKEN": token, "ROAST_HOME": str(BUNDLE)}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *arguments, *options], cwd=tmp_path, env=environment
    ) as lab:
        try:
            server = announcement(tmp_path / ".RUNTIME", lab)
            opened = (tmp_path / "notebooks" / f"{NOTEBOOK}.ipynb").relative_to(server["root_dir"])
            yield f"{server['url']}lab/tree/{opened}?reset&token={token}"
        finally:
            lab.terminate()


def announcement(folder, server):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for path in folder.glob("jpserver-*.json"):
            if (text := path.read_text()).rstrip().endswith("}"):
                return json.loads(text)
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start")


@pytest.fixture
def page(lab_url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 1300, "height": 8000})  # Lab draws only what is in view.
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(lab_url)
        page.get_by_text(re.compile(r"\| Idle")).wait_for()
        yield page


def test_run_all_cells(page):
    cells = [cell for cell in notebooks.read(NOTEBOOK).cells if cell.cell_type == "code"]
    page.evaluate("async () => { await window.jupyterapp.commands.execute('notebook:run-all-cells'); }")
    prompts = page.locator(".jp-CodeCell .jp-InputPrompt")
    expect(prompts).to_have_text([f"[{number + 1}]:" for number in range(len(cells))])
    assert page.locator(".jp-OutputArea-output[data-mime-type*=stderr]").count() == 0
    committed = "".join(o.get("data", {}).get("text/html", "") for cell in cells for o in cell.outputs)
    expect(page.locator(".jp-OutputArea td")).to_have_count(committed.count("<td"))
    assert "<td" in committed


def test_links_lead_to_another_notebook_and_on_to_the_manual(page):
    page.get_by_role("link", name="01_cleaning").click()
    page.get_by_role("link", name="Cleaning", exact=True).click()
    manual, refusal = page.get_by_role("heading", name="Cleaning raw reviews"), page.locator(".jp-Dialog")
    manual.or_(refusal).wait_for()
    assert manual.is_visible(), refusal.inner_text()
