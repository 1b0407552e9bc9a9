"""What customers complain about, whether it is growing, and what it costs."""

from roast_absa.analyst.report.analysis import Report
from roast_absa.analyst.report.sources import build, from_answers

__all__ = ["Report", "build", "from_answers"]
