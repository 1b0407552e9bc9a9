"""The cells of notebook 30 on another file of reviews, with a toy model."""

from functools import partial
from pathlib import Path

import notebook_cells
import pandas as pd

import roast_absa
from roast_absa.corpus import sample

TOY = Path(__file__).parents[1] / "cases/model_format_1/model"
run = partial(notebook_cells.run, "30_your_reviews")


def test_a_second_run_keeps_the_corrections_and_trains_on_them(tmp_path, monkeypatch):
    monkeypatch.setattr(roast_absa, "load", partial(roast_absa.load, TOY))
    monkeypatch.setattr(roast_absa, "train", partial(roast_absa.train, init=TOY))
    parameters = {"reviews": sample.FOLDER / "reviews.csv", "folder": tmp_path, "to_correct": 10, "epochs": 1}
    assert run(**parameters)["trained"] is None
    assert (tmp_path / "report.html").is_file()

    path = tmp_path / "corrections.csv"
    table = pd.read_csv(path).drop_duplicates("id")
    table.assign(target="", category="ours", opinion="", polarity="neutral", checked="x").to_csv(
        path, index=False
    )
    corrected = path.read_bytes()
    trained = run(**parameters)["trained"]
    assert path.read_bytes() == corrected
    assert trained.extractor.domains == {"": ["ours"]}
    assert trained.extractor.method.training.reviews + len(trained.dev) == 10
    assert (tmp_path / "report_retrained.html").is_file()
