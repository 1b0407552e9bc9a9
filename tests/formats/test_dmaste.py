import pytest

from roast_absa import formats
from roast_absa.corpus import dmaste, release
from roast_absa.errors import InputError

LINE = "The lid does not fit . Works though .####[([1], [2, 4], 'NEG'), ([-1], [6], 'POS')]"
MARKED = "[ia] The lid does not fit . Works though .####[([2], [3, 5], 'NEG'), ([0], [7], 'POS')]"


@pytest.mark.parametrize("line", [LINE, f"{LINE}####Home_and_Kitchen", MARKED])
def test_two_indices_are_a_range_and_a_target_may_be_implicit(tmp_path, line):
    (tmp_path / "a.txt").write_text(line + "\n")
    (review,) = formats.read(tmp_path / "a.txt")
    assert review.keys() == {("lid", None, "does not fit", "negative"), (None, None, "Works", "positive")}


@pytest.mark.parametrize("indices", ["[4, 2]", "[2, 3, 4]", "[2, 99]", "[]"])
def test_a_bad_range_is_refused_with_its_line(tmp_path, indices):
    (tmp_path / "a.txt").write_text(f"{LINE}\n{LINE.replace('[2, 4]', indices)}\n")
    with pytest.raises(InputError, match=r"a\.txt:2"):
        formats.read(tmp_path / "a.txt")


@pytest.mark.parametrize(("domain", "reviews"), [("office", 351), ("pet", 340)])
def test_the_real_files_are_recognised(domain, reviews):
    path = release.root() / dmaste.relative_path(domain, "test")
    if not path.is_file():
        pytest.skip("needs DMASTE")
    assert len(formats.read(path)) == reviews
    assert [r.quads for r in formats.read(path)] == [r.quads for r in dmaste.load(domain, "test")]
