"""From a file of reviews to a file of opinions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import tee
from pathlib import Path

from roast_absa import sheets
from roast_absa.analyst import outputs
from roast_absa.analyst.extractor import Extractor, load
from roast_absa.analyst.results import Result
from roast_absa.files import refuse_overwrite
from roast_absa.reviews import Review


@dataclass
class Summary:
    """What a run read and found."""

    column: str
    reviews: int = 0
    opinions: int = 0
    #: Reviews by flag, and by the domain whose categories they got.
    flags: Counter[str] = field(default_factory=Counter)
    domains: Counter[str] = field(default_factory=Counter)
    #: Rows by what their column `domain` holds, where that is no domain of the model.
    unknown_domains: Counter[str] = field(default_factory=Counter)

    def add(self, result: Result) -> None:
        """Count one more review."""
        self.reviews += 1
        self.opinions += len(result.quads)
        if result.flag:
            self.flags[result.flag] += 1
        if result.domain and result.quads:
            self.domains[result.domain] += 1

    def __str__(self) -> str:
        lines = [f"Reviews read from column {self.column!r}: {self.reviews:,}. Opinions: {self.opinions:,}."]
        lines += [f"Flagged {flag!r}: {count:,}." for flag, count in self.flags.most_common()]
        if len(self.domains) > 1:
            counts = ", ".join(f"{name} ({count:,})" for name, count in self.domains.most_common())
            lines.append(f"Categories come from several domains: {counts}. --domain keeps them to one.")
        if self.unknown_domains:
            names = ", ".join(repr(name) for name, _ in self.unknown_domains.most_common(3))
            lines.append(
                f"Rows read without their unknown domain, such as {names}: {self.unknown_domains.total():,}."
            )
        return "\n".join(lines)


def predict_file(
    source: Path | str,
    destination: Path | str,
    model: Extractor | Path | str | None = None,
    *,
    column: str | None = None,
    worksheet: str | None = None,
    domain: str | None = None,
    min_score: float | None = None,
    progress: bool = False,
) -> Summary:
    """Write the opinions of every row of `source`. Both files are checked before the model is loaded."""
    from tqdm import tqdm

    source, destination = Path(source), Path(destination)
    refuse_overwrite(source, destination)
    outputs.check(destination)
    with sheets.open_sheet(source, column, worksheet) as sheet:
        extractor = model if isinstance(model, Extractor) else load(model)
        rows, ahead = tee(sheet.rows)
        summary = Summary(sheet.column)
        reviews = (
            Review(row.id, row.text, domain=domain or _domain(row, extractor, summary)) for row in ahead
        )
        results = extractor.stream(reviews, domain, min_score=min_score)

        def answers() -> Iterator[tuple[sheets.Row, Result]]:
            # Results come a chunk at a time, so only the mean rate says anything.
            options = {"unit": " reviews", "smoothing": 0, "miniters": 1}
            with tqdm(total=sheet.count, **options, **({} if progress else {"disable": True})) as bar:
                for row, result in zip(rows, results, strict=True):
                    summary.add(result)
                    bar.update()
                    yield row, result

        outputs.write(destination, sheet, answers(), f"Opinions in {source.name}")
    return summary


def _domain(row: sheets.Row, extractor: Extractor, summary: Summary) -> str | None:
    """A column `domain` chooses a row's categories, where it names a domain of the model."""
    name = str(row.cells.get("domain") or "").strip()
    known = extractor.find_domain(name)
    if name and not known:
        summary.unknown_domains[name] += 1
    return known
