import pickle
import subprocess
import sys

import pandas as pd
import pytest

from roast_absa import Review, RoastError, formats
from roast_absa.analyst import Result, Results
from roast_absa.analyst.routing import MAX_CHARACTERS
from roast_absa.corpus import sample

STAFF = "The staff were very friendly."


def test_one_string_gives_one_result(extractor):
    result = extractor(STAFF, domain="hotels")
    assert isinstance(result, Result)
    first = result.to_frame().iloc[0]
    assert (first["target"], first["polarity"], first["domain"]) == ("staff", "positive", "hotels")
    assert ">staff</mark>" in result._repr_html_()


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_series_keeps_its_index_and_its_missing_values(extractor, dtype):
    table = pd.DataFrame(
        {"text": [STAFF, None, float("nan"), pd.NA, STAFF]}, index=list("edcba"), dtype=dtype
    )
    results = extractor(table["text"])
    assert [(result.id, result.flag) for result in results] == [
        ("e", ""),
        ("d", "empty"),
        ("c", "empty"),
        ("b", "empty"),
        ("a", ""),
    ]
    joined = table.join(results.to_frame(text=False))
    assert joined.index.unique().tolist() == list("edcba")
    assert set(joined["target"].dropna().index) == {"e", "a"}
    assert results[3:].to_frame().index.unique().tolist() == ["b", "a"]
    assert pickle.loads(pickle.dumps(results)).to_frame().equals(results.to_frame())


def test_no_texts_give_an_empty_table(extractor):
    assert extractor([]).to_frame().shape == (0, 12)


def test_columns_have_the_same_types_whatever_was_found(extractor):
    types = [extractor(texts).to_frame().dtypes.to_dict() for texts in ([], [""], [STAFF])]
    assert types[0] == types[1] == types[2]
    assert extractor([""]).to_frame()["target"].isna().all()


def test_each_text_may_have_its_own_domain_in_any_letter_case(extractor):
    results = extractor([STAFF] * 3, pd.Series(["Hotels", "PHONES_ENG", None]))
    assert [result.domain for result in results] == ["hotels", "phones_eng", extractor(STAFF).domain]
    with pytest.raises(RoastError, match="2 texts but 1 domain"):
        extractor([STAFF, STAFF], ["hotels"])
    with pytest.raises(RoastError, match="Unknown domain 'hotel'"):
        extractor([STAFF], ["hotel"])


def test_a_used_extractor_is_pickled_as_a_small_reference(extractor):
    expected = extractor(STAFF, "hotels")
    pickled = pickle.dumps(extractor)
    assert len(pickled) < 1000
    assert b"span_pair" not in pickled
    assert pickle.loads(pickled)(STAFF, "hotels") == expected


def test_the_least_score_replaces_the_threshold_for_one_call(extractor):
    texts = [review.text for review in sample.load("hotels")[:20]]

    def found(**options):
        return [quad for result in extractor(texts, **options) for quad in result.quads]

    usual = found()
    assert set(usual) < set(found(min_score=0.05))
    assert found(min_score=0.8) == [quad for quad in usual if quad.score >= 0.8] != usual
    assert found() == usual
    with pytest.raises(RoastError, match="from 0 to 1"):
        extractor(STAFF, min_score=50)


@pytest.mark.parametrize(
    "texts", [pd.DataFrame({"text": [STAFF]}), {"text": STAFF}, [[STAFF]], STAFF.encode()]
)
def test_what_is_not_text_is_refused(extractor, texts):
    with pytest.raises(RoastError, match=r"one column|not a string"):
        extractor(texts)


@pytest.mark.parametrize("domain", ["hotels", "phones_eng"])
def test_a_domain_restricts_the_categories(extractor, domain):
    results = extractor([STAFF, "The battery is excellent.", "Great course."], domain=domain.upper())
    categories = {quad.category for result in results for quad in result.quads}
    assert categories
    assert categories <= set(extractor.domains[domain])


def test_an_unknown_domain_lists_the_known_ones(extractor):
    with pytest.raises(RoastError, match=r"'bikes'\. Choose from: amazon_ff, coursera, hotels, phones_eng"):
        extractor(STAFF, domain="bikes")


def test_odd_rows_do_not_cost_the_others(extractor):
    texts = [STAFF, "a " * MAX_CHARACTERS, " \n", "cut emoji \ud83d", "\u200b", 5, "😀", STAFF]
    results = extractor(texts, domain="hotels")
    flags = [result.flag for result in results]
    assert flags == ["", "longer than 200,000 characters", "empty", "", "", "", "", ""]
    assert results[0].keys() == results[-1].keys() == extractor(STAFF, domain="hotels").keys()


def test_a_review_partly_in_another_script_is_read_and_flagged(extractor):
    mixed, accented = extractor([f"{STAFF} कमरा अच्छा था", "The café is an élégant place ツ"], domain="hotels")
    assert (mixed.flag, accented.flag) == ("partly untrained script: Devanagari", "")
    assert mixed.quads


def test_results_are_reviews_that_can_be_saved(extractor, tmp_path):
    results = extractor([Review("x", STAFF, domain="hotels"), ""])
    results.save(tmp_path / "a.jsonl")
    assert [(r.id, r.quads) for r in formats.read(tmp_path / "a.jsonl")] == [
        ("x", results[0].quads),
        ("2", ()),
    ]


def test_a_notebook_shows_the_first_results_and_counts_the_rest():
    shown = Results(Result(str(n), f"review {n}") for n in range(1020))._repr_html_()
    assert "review 19" in shown
    assert "review 20" not in shown
    assert "1,000 more" in shown


def test_importing_loads_nothing_heavy():
    code = "import sys, roast_absa.analyst; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"torch", "pandas", "openpyxl", "jinja2"} & set(modules.split())
