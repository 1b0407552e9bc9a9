"""Every name that the docs of a release have shown is still where it was."""

import pkgutil

import pytest

NAMES = {
    "": "load train",
    ".analyst": "predict_file",
    ".corpus.census": "lengths load redact refresh",
    ".corpus.cleaning": "clean",
    ".corpus.release": "ENGLISH load",
    ".corpus.sample": "FOLDER load",
    ".corpus.splits": "split",
    ".experiments": "Run execute",
    ".experiments.notebooks": "main",
    ".experiments.records": "load_all survey",
    ".formats": "read write brat.Faults brat.read_folder",
    ".methods": "SHIPPED create load",
    ".methods.base": "Method",
    ".methods.generative.original_scorer": "rescore",
    ".methods.generative.seq2seq": "Seq2Seq",
    ".methods.generative.templates": "Template gas",
    ".methods.recipes": "recipe",
    ".positions": "locate",
    ".report.build": "build",
    ".report.ledger": "runs",
    ".report.results": "table",
    ".reproduce": "Selection reproduce",
    ".reviews": "identity",
    ".scoring": "per_review score",
    ".scoring.agreement": "measure",
    ".scoring.evaluation": "evaluate",
    ".scoring.overlap": "score",
    ".scoring.significance": "interval paired_test",
}


@pytest.mark.parametrize("module", NAMES)
def test_a_released_name_is_in_its_module(module):
    for name in NAMES[module].split():
        assert pkgutil.resolve_name(f"roast_absa{module}:{name}")
