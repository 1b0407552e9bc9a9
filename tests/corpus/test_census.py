import lzma

import pytest

from roast_absa.corpus import census, release
from roast_absa.errors import RoastError
from roast_absa.files import BUNDLE
from roast_absa.positions import locate

LINE = (
    "Lovely pool, rather thin walls.####"
    "[['walls', 'rooms comfort', 'negative', 'rather thin'], "
    "['NULL', 'hotel general', 'positive', 'Lovely']]\n"
)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A corpus of one made-up file and an empty home. Returns where that file's census goes."""
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "corpus"))
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    release.path("hotels", "dev").parent.mkdir(parents=True)
    release.path("hotels", "dev").write_text(LINE, encoding="utf-8")
    return tmp_path / "data/census/hotels/quads-dev.json.xz"


def test_the_census_keeps_labels_offsets_and_lengths_but_no_words(stored):
    census.refresh()
    (review,) = census.load("hotels", "dev")
    assert review == census.redact(locate(release.load("hotels", "dev")[0]))
    assert (review.id, review.domain, review.quads[0].opinion.spans) == (
        "hotels-dev-1",
        "hotels",
        ((13, 24),),
    )
    assert census.lengths("hotels", "dev") == [census.Lengths(5, 31, (1, 0), (2, 1))]
    assert not any(word in lzma.decompress(stored.read_bytes()) for word in (b"ovely", b"pool", b"walls"))


def test_refresh_says_which_source_it_used(stored):
    outcome = census.refresh()
    assert outcome.counted == outcome.changed == outcome.unpinned == ["hotels/quads/dev"]
    assert "hotels/quads/test" in outcome.kept
    assert "rebuilt from the corpus" in str(outcome)
    release.path("hotels", "dev").unlink()
    assert "using the committed census" in str(census.refresh())
    assert len(census.load("hotels", "dev")) == 1


def test_a_file_is_rewritten_only_when_its_content_changes(stored):
    census.refresh()
    original = stored.read_bytes()
    repacked = lzma.compress(lzma.decompress(original), preset=0)
    stored.write_bytes(repacked)
    assert (census.refresh().changed, stored.read_bytes()) == ([], repacked)
    stored.unlink()
    census.refresh()
    assert stored.read_bytes() == original
    assert len(census.load("hotels", "dev")) == 1
    release.path("hotels", "dev").write_text(LINE * 2, encoding="utf-8")
    census.refresh()
    assert len(census.load("hotels", "dev")) == 2


@pytest.mark.parametrize(
    ("content", "message"), [(b"damaged", "cannot be read"), (lzma.compress(b'{"format": 99}'), "format 99")]
)
def test_an_unreadable_file_is_refused_and_then_rebuilt(stored, content, message):
    stored.parent.mkdir(parents=True)
    stored.write_bytes(content)
    with pytest.raises(RoastError, match=message):
        census.load("hotels", "dev")
    census.refresh()
    assert census.tokens("hotels", "dev") == [5]


def test_absent_files_and_unknown_names_say_what_to_do(stored):
    with pytest.raises(RoastError, match="roast download"):
        release.load("hotels", "test")
    with pytest.raises(RoastError, match="Unknown domain 'hotel'"):
        census.load("hotel", "test")


def test_the_committed_census_is_what_the_corpus_gives(tmp_path, monkeypatch):
    if not release.has("hotels", "test"):
        pytest.skip("needs the corpus: run `roast download` or set ROAST_DATA")
    monkeypatch.setenv("ROAST_DATA", str(release.root()))
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    outcome = census.refresh()
    # A corpus may hold a file that the census has not counted yet, or a user's own version of one.
    comparable = set(outcome.changed) - set(outcome.unpinned) - {"movies_telugu/quads/train"}
    assert comparable == set()
    assert len(outcome.counted) + len(outcome.kept) + len(outcome.missing) == sum(
        "DMASTE" not in pin.repository for pin in release.pins()
    )


def test_the_census_stays_small():
    assert 0 < sum(path.stat().st_size for path in (BUNDLE / "data/census").rglob("*.xz")) < 3_000_000
