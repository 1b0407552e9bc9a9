"""Files that other people made. They are not in the repository."""

import os
from pathlib import Path

import pytest

from roast_absa import formats
from roast_absa.corpus import domains, release
from roast_absa.formats import lines
from roast_absa.formats.brat import offsets, reading


def folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@pytest.mark.parametrize("name", ["brat_tutorial", "keepha_japanese", "tibetan", "russian_bom_crlf"])
def test_public_brat_files_parse_with_no_line_dropped(name):
    anns = list((folder("ROAST_OUTSIDE") / "brat" / name).glob("*.ann"))
    assert anns
    for ann in anns:
        text, annotations, convention, faults = reading.read_document(ann.with_suffix(".txt"), ann)
        assert faults == []
        assert len(annotations) == len(list(lines.numbered(ann)))
        assert convention == ((offsets.LF_AS_TWO,) if "Maine" in ann.name else ())
        for span in (annotation for annotation in annotations if annotation.kind == "T"):
            assert " ".join(text[start:end] for start, end in span.fragments).strip() == span.value


@pytest.mark.parametrize(
    ("name", "format", "reviews"),
    [
        ("asqp_rest15/dev.txt", "asqp", 209),
        ("aste_14res/dev_triplets.txt", "aste", 310),
        ("acos_restaurant/rest16_quad_dev.tsv", "asqp", 171),
    ],
)
def test_sentence_benchmarks_survive_conversion(tmp_path, name, format, reviews):
    found = formats.read(folder("ROAST_OUTSIDE") / "benchmarks" / name)
    formats.write(found, tmp_path / "out.txt", format)
    assert len(found) == reviews
    assert [review.keys() for review in formats.read(tmp_path / "out.txt")] == [r.keys() for r in found]


def test_oats_xml_gives_the_counts_of_table_10():
    path = folder("ROAST_DATA") / "OATS-ABSA/data/hotels/quads/Hotels_corr.xml"
    if not path.exists():
        pytest.skip("the OATS XML files are not downloaded")
    quads = [quad for review in formats.read(path) for quad in review.quads]
    implicit = sum(quad.target is None for quad in quads), sum(quad.opinion is None for quad in quads)
    assert (len(quads), implicit) == (11474, (2820, 1281))


@pytest.mark.parametrize("domain", domains.DOMAINS)
def test_the_release_survives_brat(tmp_path, domain):
    def content(review):
        return review.id, review.text, review.domain, [quad.key() for quad in review.quads]

    def unplaceable(review):
        phrases = [span.text.strip() for q in review.quads for span in (q.target, q.opinion) if span]
        return sum(not phrase or phrase not in review.text for phrase in phrases)

    folder("ROAST_DATA")
    reviews = [
        r for split in release.SPLITS if release.has(domain, split) for r in release.load(domain, split)
    ]
    notes = formats.write(reviews, tmp_path, "brat")
    assert list(map(content, formats.read(tmp_path))) == list(map(content, reviews))
    reported = [int(note.split(": ")[1].split()[0]) for note in notes if "absent" in note]
    assert sum(reported) == sum(map(unplaceable, reviews))
