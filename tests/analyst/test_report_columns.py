from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa.analyst.report import columns, data
from roast_absa.errors import RoastError
from roast_absa.sheets import Row


def details(table, **options):
    rows = [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]
    return data.details([Row(line, "", "", cells) for line, cells in enumerate(rows, 2)], **options)


@pytest.mark.parametrize(
    "cell", ["4", "4.0", " 4,0", "4/5", "4 out of 5", "4.0 out of 5 stars", "Rated 4 stars", "★★★★☆", "FOUR"]
)
def test_ratings_as_they_are_written(cell):
    values, scale = columns.ratings([cell, "5", "1"])
    assert (values.tolist(), scale) == ([4, 5, 1], 5)


def test_ratings_are_put_on_one_scale_and_strays_are_missing():
    assert columns.ratings(["4/5", "3/5", "8/10"]).values.tolist() == [4, 3, 4]
    assert columns.ratings(["9", "0", "2"]).scale == 10
    assert columns.ratings(["5"] * 99 + ["99", "-1", "0", "n/a", ""]).values.notna().sum() == 99


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-05", "2024/3/5", "2024-03-05T23:30:00-08:00", "2024-03-05 07:15:00.123 UTC", "20240305"),
        *("5 March 2024", "Mar 5, 2024", "5th of March, 2024", "05-Mar-24", "Tue, 05 Mar 2024 10:00:00 GMT"),
        *("Reviewed in Canada on March 5, 2024", "1709640000", "1709640000000", "45356", "45356.5"),
        *("05/03/2024", "5.3.24", "05-03-2024 17:09", "5/3/2024 5:09 PM"),
    ],
)
def test_dates_as_they_are_written(cell):
    assert columns.dates([cell, "25/12/2024"]).dt.date.tolist() == [date(2024, 3, 5), date(2024, 12, 25)]


@given(
    st.lists(st.dates(date(1995, 1, 1), date(2025, 1, 1))), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y %H:%M"])
)
def test_one_telling_date_settles_the_order(days, form):
    days = [*days, date(2020, 1, 31)]
    assert columns.dates([day.strftime(form) for day in days]).dt.date.tolist() == days


@given(st.lists(st.text("0123456789/-.:, TZMarch★²٣", max_size=24), min_size=1, max_size=4))
def test_any_cells_are_read_or_refused(cells):
    for read in (columns.dates, lambda cells: columns.ratings(cells).values):
        try:
            assert len(read(cells)) == len(cells)
        except columns.Unreadable as error:
            assert str(error)


@pytest.mark.parametrize("cells", [["03/04/2025", "05/06/2025"], ["13/04/2025", "04/13/2025", "05/06/2025"]])
def test_dates_with_two_readings_are_never_guessed(cells):
    found = details({"date": cells})
    assert "date" not in found.table
    assert "--date-order" in found.notes[-1]
    with pytest.raises(RoastError, match="--date-order"):
        details({"date": cells}, date="date")
    assert details({"date": cells}, date_order="month-first").table["date"].iloc[-1] == pd.Timestamp(
        "2025-05-06"
    )


def test_columns_are_found_by_name_and_the_choice_is_told():
    found = details(
        {
            "legroom_rating": ["1", "1", "1"],
            "Overall Rating": ["7", "x", "9"],
            "date_flown": ["2020-01-01"] * 3,
            "reviewDate": ["2024-03-05", "1970-01-01", "2024-04-01"],
            "replyDate": ["2025-01-01"] * 3,
        }
    )
    assert found.notes == [
        "Ratings: column 'Overall Rating', out of 10.",
        "Reviews without a rating: 1, of which 1 could not be read (line 3: 'x').",
        "Dates: column 'reviewDate', 2024-03-05 to 2024-04-01.",
        "Reviews without a date: 1, of which 1 could not be read (line 3: '1970-01-01').",
    ]


def test_no_column_is_picked_from_equals_or_against_the_users_word():
    table = {"food_rating": ["1"], "room_rating": ["2"], "date": ["3 weeks ago"]}
    assert details(table).used == {}
    assert details(table, rating="Room Rating").used == {"rating": "room_rating"}
    assert details({"stars": ["1"]}, rating="none").used == {}
    with pytest.raises(RoastError, match="Unknown column 'shop'"):
        details(table, by="shop")


def test_groups_ignore_case_and_the_smallest_are_pooled():
    assert columns.groups(["Web", "web ", "Web", ""]).tolist() == ["Web", "Web", "Web", "(empty)"]
    assert columns.groups(["Caf\u00e9", "Cafe\u0301"]).nunique() == 1
    many = columns.groups([str(number) for number in range(100)])
    assert many.nunique() == columns.MAX_GROUPS
    assert (many == columns.SMALL_GROUPS).sum() == 71
