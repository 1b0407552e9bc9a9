import csv
import datetime
import gzip
import io
import json
import random
from contextlib import suppress
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import sheets
from roast_absa.errors import InputError, RoastError
from roast_absa.sheets import cells, xlsx_rows

CASES = Path(__file__).parents[1] / "cases"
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
    "total": CLEAN + "Total,9,\n",
    "header repeated": CLEAN.replace("008", "id,stars,body\n008"),
    "staff remarks": resaved(lambda row: [*row, "Remarks" if row[0] == "id" else "checked"]),
    "gzip": gzip.compress(CLEAN.encode()),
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
        (
            "a.csv",
            "rating,verified_reviews,feedback\n5,Love it!,1\n1,Too quiet,0\n",
            ["Love it!", "Too quiet"],
        ),
        ("a.csv", "text\nNice bed.\nTotal\n", ["Nice bed."]),
        ("a.csv", "review,owner_reply\nNice bed,Thank you for coming\n", ["Nice bed"]),
        ("a.csv", 'id,text\n1,"Best" bed\n2,"Nice, too"\n', ['"Best" bed', "Nice, too"]),
        (
            "a.txt",
            "Nice bed,but no wifi.\nBig room,no view.\n",
            ["Nice bed,but no wifi.", "Big room,no view."],
        ),
        ("a.json", '[{"text": "Nice bed."},\n "Bad wifi."]', ["Nice bed.", "Bad wifi."]),
        ("a.json", '{\n "page": 1,\n "reviews": [{"body": "Nice bed."}]\n}', ["Nice bed."]),
        ("a.json", '{"text": "Nice bed."}\n{"text": "Bad wifi."}\n', ["Nice bed.", "Bad wifi."]),
        ("a.jsonl", '[{"text": "Nice bed."}]\n', ["Nice bed."]),
        ("a.csv.gz", gzip.compress(b"id,text\n1,Nice bed.\n"), ["Nice bed."]),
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
            "--column pros --column cons",
        ),
        ("a.csv", "review,comment\nNice bed,Thank you\n", "--column"),
        ("a.csv", "text,text\nNice bed,Bad wifi\n", "'text' and 'text_2'"),
        ("a.csv", "Ann,Lovely\nBob,The wifi was bad\n", "a.csv:1: .*--header 1.*--no-header"),
        ("a.csv", "id,text\n1,Nice bed\nbut very slow wifi\n2,Fine\n", "a.csv:3: this line has one cell"),
        ("a.csv", 'id,text\n1,"Nice bed\n2,The TV is 19"\n', "a.csv:2: .*line 3.*--no-quotes"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-9], "cut short"),
        ("a.csv", "Nice bed,but no wifi.\nBig room,with no view.\n", "--column column_1 --column column_2"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old .xls workbook"),
        ("a.parquet", b"PAR1 and no more", "damaged"),
        ("a.json", '[\n\n{"text": "a"},\n{"text" "b"}]', "a.json:4: not JSON"),
        ("a.csv", "id,text\n1,Fine\n2,Nice bed, bad wifi\n", "a.csv:3: this row has 3 cells"),
        ("a.csv", 'id,text\n1,"Nice bed\n2,Bad wifi\n', "a.csv:2: a quotation mark"),
        ("a.csv", "", "no reviews"),
        ("a.csv", "id,text\n", "no reviews"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "a.jsonl:2: not JSON"),
        ("a.jsonl", '{"text": "a"}\n7\n', "a.jsonl:2: each review must be an object"),
        ("a.jsonl", '{"text": ["a"]}\n', "a.jsonl:1: 'text' must be a string"),
        ("a.xlsx", "id,text\n", "not an .xlsx file"),
        ("a.xlsx", {"May": [["text"], ["a"]], "June": [["text"], ["b"]]}, "--sheet May --sheet June"),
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
    with pytest.raises(InputError, match=r"no column 'txet'\. The columns are 'id', 'stars' and 'body'"):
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
    with sheets.open_sheet(path, quotes=True) as sheet:
        assert texts(sheet.rows) == list(map(cells.unguarded, written))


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
    assert cells.guarded(text) == "'" + text


@pytest.mark.parametrize("text", ["007", "-3", "+4.5", "-1,5", "-2e-3", "-", "", "a=b", "बैटरी"])
def test_other_cells_are_written_unchanged(text):
    assert cells.guarded(text) == text


@pytest.mark.parametrize("kind", sheets.TABLES)
def test_our_own_table_reads_back_unchanged(tmp_path, kind):
    written = ["- bed was soft", "+ great", "'- quoted", "'tis", "=1+1", "007", "4.5", "4.10", "2024-05-01"]
    written += ["<r>a & b</r>", "https://example.org", "a\r\nb\x07", "_x0041_", " बैटरी ", "{=A1}"]
    with sheets.writer(path := tmp_path / f"a{kind}", ["=id", "text"]) as write_row:
        for row in enumerate(written):
            write_row(row)
    with sheets.open_sheet(path) as sheet:
        assert (sheet.columns, texts(sheet.rows)) == (["=id", "text"], written)
    if kind == ".xlsx":
        saved = [cell for row in openpyxl.load_workbook(path).active for cell in row]
        assert {cell.data_type for cell in saved} == {"s", "n", "d"}
        assert not any(cell.hyperlink for cell in saved)


def test_a_workbook_refuses_a_cell_that_it_would_cut(tmp_path):
    with pytest.raises(RoastError, match="32,767"), sheets.writer(tmp_path / "a.xlsx", ["text"]) as write_row:
        write_row(["a" * (sheets.MAX_CELL + 1)])


@pytest.mark.parametrize(
    ("name", "options", "count", "first"),
    [
        ("displaced.csv", {}, 6, "Great bed and quiet room"),
        ("displaced.xlsx", {}, 5, "Great bed and quiet room"),
        ("stray_quote.tsv", {"quotes": False}, 5, '"Best hotel in town they say. The room was dirty.'),
        ("noheader_short.csv", {"header": 0}, 3, "Terrible service"),
        ("noheader_nostop.csv", {}, 3, "room was dirty and the staff were rude"),
        ("title_body.csv", {}, 2, "Filthy room and rude staff\nWe stayed two nights in May."),
        ("excel_ansi.csv", {}, 2, "The café was cosy, but we didn’t like the bed."),
        ("excel_unicode.txt", {}, 2, "The café was cosy, but we didn’t like the bed."),
    ],
)
def test_every_review_of_a_saved_file_comes_out(name, options, count, first):
    with sheets.open_sheet(CASES / name, **options) as sheet:
        found = texts(sheet.rows)
    assert (len(found), found[0]) == (count, first)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stray_quote.tsv", "tsv:2: .*closes on line 5.*--no-quotes"),
        ("noheader_short.csv", "'Terrible service', may hold the column names or a review.*--no-header"),
        ("two_sheets.xlsx", "may each hold reviews.*--sheet"),
        ("pos_neg.csv", "--column Negative_Review --column Positive_Review"),
        ("reply_clean.csv", "--column 'What did you think of your stay\\?' --column Comments"),
    ],
)
def test_a_file_with_two_readings_names_the_option_that_settles_it(name, message):
    with pytest.raises(InputError, match=message), sheets.open_sheet(CASES / name):
        pass


def test_the_account_adds_up_and_names_what_was_left_out(tmp_path):
    body = [[number, "Alba customer review", f"Room {number} was very nice."] for number in range(4)]
    table = [["Export of May"], [], ["id", "title", "content"], *body, ["Total", 4]]
    save_workbook(tmp_path / "a.xlsx", {"Cover": [["Alba"]], "May": table})
    with sheets.open_sheet(tmp_path / "a.xlsx") as sheet:
        assert sheet.account.removeprefix(str(tmp_path / "a.xlsx")).split("\n  ") == [
            ", sheet 'May' has 8 rows: 4 reviews, the header (line 3) and 3 left out.",
            "The text is in column 'content'.",
            "Not read as text: columns 'id' and 'title'.",
            "Left out as above the header: 1 (line 1).",
            "Left out as blank: 1 (line 2).",
            "Left out as a total: 1 (line 8).",
            "Sheets not read: 'Cover'. --sheet chooses the sheets.",
            "'title' repeats itself. To read it as well, give --column content --column title.",
        ]


def test_files_and_sheets_follow_one_another(tmp_path):
    save_workbook(tmp_path / "a.xlsx", {"May": [["text"], ["a"]], "June": [["review", "stars"], ["b", 4]]})
    with sheets.open_sheet(tmp_path / "a.xlsx", worksheet=["May", "June"]) as sheet:
        assert [(row.id, row.text, row.cells["sheet"]) for row in sheet.rows] == [
            ("1", "a", "May"),
            ("2", "b", "June"),
        ]
    (tmp_path / "parts").mkdir()
    for part, stars in [("a", None), ("b", 4)]:
        pd.DataFrame({"text": [part], "stars": [stars]}).to_parquet(tmp_path / "parts" / f"{part}.parquet")
    (tmp_path / "c.csv").write_text("text\nc\n")
    (tmp_path / "empty.csv").write_text("text\n")
    with sheets.open_sheet([tmp_path / name for name in ("parts", "empty.csv", "c.csv")]) as sheet:
        assert [(row.text, row.cells.get("stars"), Path(row.cells["file"]).name) for row in sheet.rows] == [
            ("a", None, "parts"),
            ("b", 4, "parts"),
            ("c", None, "c.csv"),
        ]
        assert "empty.csv holds no reviews" in sheet.account


REVIEWS = [
    *("Great", "Terrible service", "No comment", "Why so cold?", "Very Good Value", "10/10", "电池很耐用"),
    *("The bed was soft.", "nice pool, rude staff", "Cheap;clean,quiet", 'The TV was 19"', '"Best" in town'),
    *("Pros: the view\nCons: the noise, the price", "room was dirty and cold", "- too small", "Average"),
]
DETAILS = {
    "id": lambda number: str(number + 1),
    "Guest": lambda number: ["Ann", "Bob Lee", "Cy", ""][number % 4],
    "Sterne": lambda number: ["5", "", "n/a", "3,5"][number % 4],
    "Day": lambda number: f"2024-05-{number + 1:02}",
}


def random_table(draw):
    """Some reviews, and the rows of a table that holds them."""
    reviews = draw.sample(REVIEWS, draw.randint(2, 8))
    details = draw.sample(list(DETAILS), draw.randint(0, 3))
    columns = draw.sample([*details, None], len(details) + 1)
    rows = [[DETAILS[name](at) if name else text for name in columns] for at, text in enumerate(reviews)]
    if details and draw.random() < 0.3:
        draw.choice(rows).append("repeat guest")
    if details and draw.random() < 0.3:
        rows.append(["Total"])
    if draw.random() < 0.3:
        rows.insert(draw.randint(0, len(rows)), [])
    if name := draw.choice(["review", "Opinion", "Kommentar", "How was your stay?", None]):
        above = [[], [["Reviews"]], [["Guest survey of May"], []], [["Exported", "2024-06-01"], []]]
        rows = [*draw.choice(above), [column or name for column in columns], *rows]
    width = max(map(len, rows)) if draw.random() < 0.7 else 0
    return reviews, [row + [""] * (width - len(row)) for row in rows]


def test_whatever_the_layout_every_review_comes_out_or_the_reading_fails(tmp_path):
    draw, read, path = random.Random(0), 0, tmp_path / "a.csv"
    for _ in range(1000):
        reviews, rows = random_table(draw)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=draw.choice(",;\t")).writerows(rows)
        with suppress(InputError), sheets.open_sheet(path, encoding="utf-8") as sheet:
            assert [text for text in texts(sheet.rows) if text in reviews] == reviews, rows
            assert f"has {len(rows)} rows" in sheet.account
            read += 1
    assert read > 600  # A reader that always stopped would lose nothing either.
