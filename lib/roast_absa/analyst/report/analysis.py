"""The report's tables, from the reviews and their opinions."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from roast_absa import sheets
from roast_absa.analyst.report import (
    page,
    quotes,
    statistics,
    summary,
    targets,
    theme_files,
    themes,
    workbook,
)
from roast_absa.analyst.report.data import Details
from roast_absa.analyst.report.meanings import Meanings, Spellings
from roast_absa.analyst.report.statistics import SUBJECT, Mentions
from roast_absa.analyst.report.themes import OTHER, SIDES, VERDICTS, Theme
from roast_absa.errors import check_name
from roast_absa.methods.backbones import BackboneUnavailable

#: The subjects that every complaint, and all praise, count towards.
ANY = {"negative": "any complaint", "positive": "any praise"}
NO_TARGET = "(nothing named)"

WRITERS = {".html": page.write, ".xlsx": workbook.write}


class Report:
    """What customers complain about and praise, as tables. Every share is of the reviews that were read.

    A table whose column is missing, such as `drivers` without ratings, is empty.
    """

    def __init__(
        self,
        title: str,
        reviews: pd.DataFrame,
        opinions: pd.DataFrame,
        details: Details,
        own_themes: Sequence[Theme] | None = None,
        period: str | None = None,
        account: str = "",
    ) -> None:
        #: How the input was read. It names every column, so it stays out of the page.
        self.account = account
        self.title, self.used, self.scale, self.notes = title, details.used, details.scale, [*details.notes]
        #: A row for each review; and those of them that were read.
        self.reviews, self.read = reviews, reviews[reviews["is_read"]]
        #: The lengths of period that suit the dates, the one of `trends` first.
        self.periods = statistics.periods(self.read["date"]) if self.has("date") else []
        if period and self.periods:
            self.periods = list(dict.fromkeys([period, *self.periods]))

        texts = reviews["text"].tolist()
        meanings = self._meanings(
            [texts[at] for at in opinions["review"].unique()], may_do_without=own_themes is None
        )
        bare = {target: targets.bare(target) for target in opinions["target"].unique()}
        opinions = opinions.assign(bare_target=opinions["target"].map(bare).astype("str"))
        topics = targets.grouped(opinions["bare_target"].tolist(), meanings)
        opinions["topic"] = opinions["bare_target"].map(topics | {"": ""}).astype("str")
        phrases = themes.Phrases(opinions, meanings)
        #: The themes in use, as `save_themes` writes them.
        self.definitions = themes.discover(phrases, texts) if own_themes is None else list(own_themes)
        assigned = themes.assign(phrases, self.definitions)
        #: A row for each opinion, whose `review` is a position in `reviews`.
        self.found = opinions.assign(theme=assigned["theme"], topic=opinions["topic"].replace("", NO_TARGET))
        unnamed = opinions["polarity"].isin(SIDES).map({True: OTHER, False: ""})
        self.found["theme"] = self.found["theme"].astype("str").fillna(unnamed.astype("str"))
        assigned["is_mixed"] = assigned.groupby("review")["polarity"].transform("nunique") > 1
        #: For each (theme, polarity).
        self.quotes = {
            key: quotes.choose(rows, texts) for key, rows in assigned.groupby(["theme", "polarity"])
        }
        self.mentions = self._mentions()

    def has(self, role: str) -> bool:
        """Whether a review that was read has a "rating", a "date" or a "group"."""
        return role in self.read and bool(self.read[role].notna().any())

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Five sentences."""
        rows = [(topic, "".join(map(str, parts))) for topic, parts in summary.sentences(self).items()]
        return pd.DataFrame(rows, columns=["topic", "sentence"])

    @cached_property
    def categories(self) -> pd.DataFrame:
        """The reviews that judge each category, by polarity."""
        return self._by_polarity(self.found[self.found["category"] != ""], "category")

    @cached_property
    def targets(self) -> pd.DataFrame:
        """The reviews that judge each target, by polarity. Plurals and synonyms are one target."""
        return self._by_polarity(self.found.assign(target=self.found["topic"]), "target")

    @cached_property
    def themes(self) -> pd.DataFrame:
        """Each theme of complaint and of praise, the commonest first; then bare verdicts and the rest."""
        subjects = self.mentions.subjects
        table = subjects[subjects["kind"] == "theme"].rename(columns={"name": "theme"})
        table = table[["theme", "polarity", "category", "is_specific", "reviews"]].reset_index(drop=True)
        table = table.assign(**statistics.shares(table["reviews"], len(self.read)))
        keys = list(zip(table["theme"], table["polarity"], strict=True))
        for at in range(quotes.COUNT):
            found = (self.quotes.get(key, [])[at : at + 1] for key in keys)
            table[f"quote_{at + 1}"] = [quote[0].text if quote else None for quote in found]
        table["examples"] = [
            theme_files.joined(
                example
                for theme in self.definitions
                if theme.name == name and theme.polarity in (side, None)
                for example in theme.examples
            )
            for name, side in keys
        ]
        return table

    @cached_property
    def trends(self) -> pd.DataFrame:
        """The share of each theme and category in each period, which is named by its first day."""
        return self.trends_by(self.periods[0]) if self.periods else pd.DataFrame(columns=SUBJECT)

    def trends_by(self, period: str) -> pd.DataFrame:
        check_name("period", period, statistics.PERIODS)
        return statistics.trends(self.mentions, self.read["date"], period)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The themes and categories that rose or fell by more than chance explains."""
        if not self.has("date"):
            return pd.DataFrame(columns=SUBJECT)
        return statistics.changes(self.mentions, self.read["date"])

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """How far the rating differs with each theme, other themes held equal. It is an association."""
        if not self.has("rating"):
            return pd.DataFrame(columns=["theme", "polarity"])
        return statistics.drivers(self.mentions, self.read["rating"])

    @cached_property
    def groups(self) -> pd.DataFrame:
        """The share of each theme and category in each group, with the real differences marked."""
        if not self.has("group"):
            return pd.DataFrame(columns=SUBJECT)
        return statistics.groups(self.mentions, self.read["group"])

    @cached_property
    def opinions(self) -> pd.DataFrame:
        """A row for each opinion, and one for a review without any, beside the columns in use."""
        found = self.found.rename(columns={"topic": "target_group"}).set_index("review")
        kept = ["theme", "category", "polarity", "target", "target_group", "opinion", "score"]
        reviews = self.reviews[["id", *self.used, "text", "flag"]]
        return reviews.join(found[kept]).replace("", None).reset_index(drop=True)

    def save(self, path: Path | str, force: bool = False) -> None:
        """Write the page (.html) or the workbook (.xlsx). Only `force` replaces an edited workbook."""
        to = sheets.Destination(Path(path), "report", force)
        to.check(WRITERS)
        self.write(to)

    def write(self, to: sheets.Destination) -> None:
        with to.replaced() as path:
            WRITERS[to.kind](self, path)

    def save_themes(self, path: Path | str, force: bool = False) -> None:
        """Write the themes as a table to edit, which `themes=` and `--themes` take back."""
        theme_files.write(self.definitions, Path(path), force)

    def __str__(self) -> str:
        return "\n".join([*self.notes, "", *self.summary["sentence"]])

    def _repr_html_(self) -> str:
        return page.preview(self)

    def _meanings(self, texts: list[str], may_do_without: bool) -> Meanings:
        try:
            return Meanings(texts)
        except BackboneUnavailable as error:
            if not may_do_without:
                raise
            self.notes.append(f"Themes: grouped by spelling alone, so they are narrower. {error}")
            return Spellings()

    def _mentions(self) -> Mentions:
        sided = self.found[self.found["polarity"].isin(SIDES)]
        names = {"theme": sided["theme"], "category": sided["category"], "all": sided["polarity"].map(ANY)}
        pairs = pd.concat(sided[["review", "polarity"]].assign(kind=k, name=n) for k, n in names.items())
        pairs = pairs[pairs["name"] != ""].drop_duplicates()
        counts = pairs.groupby(SUBJECT).size()
        # A user's theme is listed even if nobody mentions it.
        seen = set(sided["theme"].unique())
        unseen = {("theme", t.name, t.polarity or SIDES[0]) for t in self.definitions if t.name not in seen}
        rows = [*((*key, count) for key, count in counts.items()), *((*key, 0) for key in unseen)]  # type: ignore[misc]
        subjects = pd.DataFrame(rows, columns=[*SUBJECT, "reviews"]).astype({"reviews": int})
        usual = sided.groupby(["theme", "polarity", "category"]).size().sort_values(kind="stable")
        category = {("theme", name, side): category for name, side, category in usual.index}
        subjects["category"] = [category.get(key, "") for key in subjects[SUBJECT].itertuples(False, None)]
        is_theme = subjects["kind"] == "theme"
        subjects["is_verdict"] = is_theme & subjects["name"].isin(VERDICTS.values())
        subjects.loc[subjects["is_verdict"] & (subjects["category"] != ""), "category"] = targets.OVERALL
        subjects.loc[subjects["name"] == OTHER, "category"] = ""
        subjects["is_specific"] = is_theme & ~subjects["is_verdict"] & (subjects["name"] != OTHER)
        order = {"kind": False, "polarity": True, "is_specific": False, "is_verdict": False, "reviews": False}
        subjects = subjects.sort_values(
            [*order, "name"], ascending=[*order.values(), True], ignore_index=True
        )
        columns: Any = pairs.merge(subjects[SUBJECT].reset_index(), how="left")["index"].to_numpy(int)
        places = (self.read.index.get_indexer(pd.Index(pairs["review"])), columns)
        shape = (len(self.read), len(subjects))
        return Mentions(subjects, sparse.csr_array((np.ones(len(pairs), np.int32), places), shape))

    def _by_polarity(self, opinions: pd.DataFrame, column: str) -> pd.DataFrame:
        table = opinions.groupby(column)["review"].nunique().to_frame("reviews")
        table["share"] = table["reviews"] / len(self.read)
        for polarity in (*SIDES, "neutral"):
            counts = opinions[opinions["polarity"] == polarity].groupby(column)["review"].nunique()
            table[polarity] = counts.reindex(table.index, fill_value=0)
            table[f"{polarity}_share"] = table[polarity] / len(self.read)
        return table.sort_values(["negative", "reviews"], ascending=False, kind="stable").reset_index()
