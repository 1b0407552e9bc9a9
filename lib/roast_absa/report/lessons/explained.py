"""A table with the sentences that follow it in a notebook."""

from dataclasses import dataclass
from typing import Any

from IPython.display import Markdown, display

from roast_absa.display import pages
from roast_absa.display.table import Table
from roast_absa.wording import counted, extent, listed


@dataclass(frozen=True)
class Explained:
    """`text` is Markdown. A table without rows is not shown."""

    table: Table
    text: str

    def _ipython_display_(self) -> None:
        display(*([self.table] if self.table.rows else []), Markdown(self.text))


def say(template: str, **values: Any) -> str:
    """One paragraph, from a template beside this module."""
    wording = {"counted": counted, "extent": extent, "listed": listed}
    return " ".join(str(pages.render(f"report/lessons/templates/{template}.md", **wording, **values)).split())


def explain(table: Table, template: str, **values: Any) -> Explained:
    """The template may count on the table having a row."""
    return Explained(table, say(template, **values) if table.rows else say("no_record", table=table))
