"""Tables 6–9 and 11, and our own analyses, from the run records."""

from roast_absa.report.results.scores import table

__all__ = ["table"]
