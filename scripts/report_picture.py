"""Make the README's picture of `roast report`, from the sample's reviews. Needs Chromium.

Run `python scripts/report_picture.py` after changing the report's page or the general model.
"""

import io
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from roast_absa.files import BUNDLE

REVIEWS = BUNDLE / "data" / "sample" / "app_reviews.csv"
PICTURE = BUNDLE / "figures" / "analyst_report.png"


def screenshot(page: Path) -> Image.Image:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": 900, "height": 940}, device_scale_factor=1.2)
        tab.goto(page.as_uri(), wait_until="networkidle")
        return Image.open(io.BytesIO(tab.screenshot()))


def main() -> None:
    with TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        command = ["report", str(REVIEWS), "--by", "platform", "--out", str(page)]
        subprocess.run([sys.executable, "-m", "roast_absa", *command], check=True)
        screenshot(page).convert("RGB").quantize(128).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
