import csv
import datetime
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import sheets
from roast_absa.errors import InputError
from roast_absa.sheets import write, xlsx_rows

CLEAN = 'id,stars,body\n007,5,"Nice bed, really."\n008,3,\n009,1,"Bad ""wifi"".\nSlow; too."\n'
EXPECTED = [("007", "Nice bed, really."), ("008", ""), ("009", 'Bad "wifi".\nSlow; too.')]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        if isinstance(content, dict):
            save_workbook(path, content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with sheets.open_sheet(path, **options) as sheet:
            rows = list(sheet.rows)
        assert sheet.count == len(rows)
        return rows

    return read


def save_workbook(path, tables):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def pairs(rows):
    return [(row.id, row.text) for row in rows]


def texts(rows):
    return [row.text for row in rows]


def resaved(change=lambda row: row, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(io.StringIO(CLEAN))))
    return out.getvalue()


VARIANTS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": resaved(),
    "semicolons": resaved(delimiter=";"),
    "tabs": resaved(delimiter="\t"),
    "bars": resaved(delimiter="|"),
    "all quoted": resaved(quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\n" + resaved(delimiter=";"),
    "space after separator": CLEAN.replace("id,stars,", "id, stars, ").replace(',"', ', "'),
    "title": "Reviews\n\n" + CLEAN,
    "padded title": "Guest survey of May.,,\n,,\n" + CLEAN,
    "export details": "Content,All of it\nExported,2024-05-01\n\n" + CLEAN,
    "two header rows": "Guest,,Answers\n" + CLEAN,
    "header case": CLEAN.replace("id,stars,body", "ID ,Stars,Review Text"),
    "question as name": CLEAN.replace("body", "What did you think of your stay?"),
    "title and unknown name": "Export\n" + CLEAN.replace("body", "Kommentar"),
    "empty rows": CLEAN.replace("008", "\n,,\n  \n008") + ",,\n\n",
    "reversed": resaved(lambda row: row[::-1]),
    "trailing separator": resaved(lambda row: [*row, ""]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_csv_as_people_save_it_reads_like_the_clean_one(read, variant):
    assert pairs(read("a.CSV", VARIANTS[variant])) == EXPECTED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Nice bed.\r\nNice bed.\r\n\r\nBad wifi.\r\n\r\n"),
        ("a.txt", "Nice bed.\rNice bed.\r\rBad wifi."),
        ("a.csv", "review\nNice bed.\nNice bed.\n\nBad wifi.\n\n"),
        ("a.csv", 'Export\n\nreview\nNice bed.\nNice bed.\n""\nBad wifi.\n'),
        ("a.csv", "Nice bed.\nNice bed.\n\nBad wifi.\n"),
        ("a.jsonl", '{"text": "Nice bed."}\n"Nice bed."\n\n{"text": null}\n{"text": "Bad wifi."}'),
        ("a.xlsx", {"Sheet": [["text"], ["Nice bed."], ["Nice bed."], [], ["Bad wifi."], []]}),
    ],
)
def test_repeated_and_empty_reviews_keep_their_place(read, name, content):
    assert pairs(read(name, content)) == [
        ("1", "Nice bed."),
        ("2", "Nice bed."),
        ("3", ""),
        ("4", "Bad wifi."),
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "review\nGood, cheap\nSlow, loud; bad\n", ["Good, cheap", "Slow, loud; bad"]),
        ("a.csv", "Nice bed, bad wifi.\nBig room, no view.\n", ["Nice bed, bad wifi.", "Big room, no view."]),
        ("a.csv", "1,5,The bed was nice.\n2,1,Bad wifi.\n", ["The bed was nice.", "Bad wifi."]),
        ("a.csv", "id,text\n1,  two spaces \n", ["  two spaces "]),
        ("a.csv", ",kind,words\n0,review,The bed was nice.\n", ["The bed was nice."]),
        ("a.csv", "review,text\nR1,Nice bed\n", ["Nice bed"]),
        ("a.csv", "编号,评论\n1,电池很耐用。\n", ["电池很耐用。"]),
        ("a.csv", 'text\nNice bed.\n""\n', ["Nice bed.", ""]),
        ("a.tsv", 'id\ttext\n1\t"Best" bed\n2\t"Open quote\n', ['"Best" bed', '"Open quote']),
        ("a.txt", "id\treview\n1\tNice bed.\n", ["Nice bed."]),
        ("a.txt", 'One\u2028line, "quoted"\tstill\n', ['One\u2028line, "quoted"\tstill']),
        ("a.txt", "Nice bed .####[['bed', 'rooms', 'positive', 'Nice']]\n", ["Nice bed ."]),
        ("a.jsonl", '{"reviewText": "Nice bed.", "overall": 5}\n', ["Nice bed."]),
    ],
)
def test_the_reviews_are_found_whole(read, name, content, expected):
    assert texts(read(name, content)) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            "pros,cons\nA very nice bed,The wifi was bad\n",
            r"'pros', 'cons'\. Name one with --column",
        ),
        ("a.csv", "review,comment\nNice bed,Thank you\n", "--column"),
        ("a.csv", "text,text\nNice bed,Bad wifi\n", "'text', 'text_2'"),
        ("a.csv", "The bed was nice\nThe wifi was bad\n", "--column"),
        ("a.csv", "id,text\n1,Fine\n2,Nice bed, bad wifi\n", "a.csv:3: this row has 3 cells"),
        ("a.csv", 'id,text\n1,"Nice bed\n2,Bad wifi\n', "a.csv:2: a quotation mark"),
        ("a.csv", "id,text\n1,Fine\n2,café\n".encode("cp1252"), "a.csv:3: not UTF-8"),
        ("a.txt", "Nice bed.\n".encode("utf-16"), "a.txt:1: not UTF-8"),
        ("a.csv", "", "no reviews"),
        ("a.csv", "id,text\n", "no reviews"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "a.jsonl:2: not JSON"),
        ("a.jsonl", '[{"text": "a"}]\n', "a.jsonl:1: each line must hold one object"),
        ("a.jsonl", '{"text": ["a"]}\n', "a.jsonl:1: 'text' must be a string"),
        ("a.xlsx", "id,text\n", "not an .xlsx workbook"),
        ("a.xlsx", {"May": [["text"], ["a"]], "June": [["text"], ["b"]]}, r"'May', 'June'\. .* --sheet"),
        ("a.pdf", "", r"read from \.csv"),
    ],
)
def test_a_fault_or_a_doubt_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_column_and_sheet_are_chosen_in_any_case(read):
    assert texts(read("a.csv", "Export\nPros,Cons\nbed,wifi\n", column="cons")) == ["wifi"]
    assert texts(read("a.xlsx", {"May": [["text"], ["a"]], "June": [["text"], ["b"]]}, worksheet="june")) == [
        "b"
    ]
    with pytest.raises(InputError, match=r"no column 'txet'\. The columns are 'id', 'stars', 'body'"):
        read("a.csv", CLEAN, column="txet")


def test_a_workbook_gives_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["These are the reviews of May."])
    table = book.create_sheet("Data")
    for row in [
        ["Hotel"],
        [],
        [None, "id", "day", "Body"],
        [None, 7, datetime.date(2024, 5, 1), "a_x000D_\nb"],
    ]:
        table.append(row)
    table["B4"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    with sheets.open_sheet(tmp_path / "a.xlsx") as sheet:
        assert [row.cells for row in sheet.rows] == [{"id": "007", "day": "2024-05-01", "Body": "a\r\nb"}]


def test_a_workbook_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(xlsx_rows, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="Save it as CSV"):
        read("a.xlsx", {"Sheet": [["text"], ["a"]]})


def test_a_missing_id_is_not_mistaken_for_another_rows(read):
    assert [row.id for row in read("a.csv", "id,text\n2,a\n,b\n")] == ["2", "row-2"]


TEXT = st.text(st.characters(codec="utf-8"), max_size=20) | st.text(',;\t"\r\n ab', max_size=8)


@given(st.lists(TEXT, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_text_survives_a_csv(tmp_path_factory, written, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(written)])
    with sheets.open_sheet(path) as sheet:
        assert texts(sheet.rows) == written


@given(st.lists(TEXT, min_size=1, max_size=5))
def test_any_text_survives_json_lines(tmp_path_factory, written):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text(
        "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in written), "utf-8"
    )
    with sheets.open_sheet(path) as sheet:
        assert texts(sheet.rows) == written


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1+1", " =1", "\r=1", "- great bed"])
def test_a_formula_is_written_as_text(text):
    assert write.inert(text) == "'" + text


@pytest.mark.parametrize("text", ["007", "-3", "+4.5", "-1,5", "-2e-3", "-", "", "a=b", "बैटरी"])
def test_other_cells_are_written_unchanged(text):
    assert write.inert(text) == text
