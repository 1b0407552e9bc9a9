"""From files of reviews to a file of opinions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import tee
from pathlib import Path
from typing import Unpack

from roast_absa import sheets
from roast_absa.analyst import outputs
from roast_absa.analyst.extractor import Extractor, load
from roast_absa.analyst.results import Result
from roast_absa.reviews import Review
from roast_absa.sheets import Part, Row
from roast_absa.wording import counted


@dataclass
class Summary:
    """What a run read and found."""

    column: str
    #: The sheet's own account of its rows and columns.
    account: str = ""
    reviews: int = 0
    opinions: int = 0
    #: Reviews by flag, by the domain whose categories they got, and by a domain that the model lacks.
    flags: Counter[str] = field(default_factory=Counter)
    domains: Counter[str] = field(default_factory=Counter)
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
        lines = [
            self.account,
            f"Found {counted(self.opinions, 'opinion')} in {counted(self.reviews, 'review')}.",
        ]
        lines += [f"Flagged {flag!r}: {count:,}." for flag, count in self.flags.most_common()]
        if len(self.domains) > 1:
            counts = ", ".join(f"{name} ({count:,})" for name, count in self.domains.most_common())
            lines.append(f"Categories come from several domains: {counts}. --domain keeps them to one.")
        if self.unknown_domains:
            names = ", ".join(f"{name!r} ({count:,})" for name, count in self.unknown_domains.most_common(5))
            lines.append(
                f"Read without a domain, since the model does not know theirs: "
                f"{counted(self.unknown_domains.total(), 'review')}, such as {names}."
            )
        return "\n".join(filter(None, lines))


def predict_file(
    source: sheets.Sources,
    destination: Path | str,
    model: Extractor | Path | str | None = None,
    *,
    domain: str | None = None,
    min_score: float | None = None,
    force: bool = False,
    progress: bool = False,
    **table: Unpack[sheets.Options],
) -> Summary:
    """Write the opinions of every row of one or more files. "-" is standard input, or standard output.

    All files are checked before the model is loaded. Only `force` replaces labels or a read-only file.
    """
    sources = sheets.paths(source)
    to = outputs.destination(destination, force, sources)
    with sheets.open_sheet(sources, **table) as sheet:
        sheets.check_fits(to.path, sheet.count, sheet.longest)
        extractor = loaded(model)
        summary = Summary(sheet.column, sheet.account)
        found = answers(sheet, extractor, summary, domain=domain, min_score=min_score, progress=progress)
        outputs.write(to, sheet, found, title(sources))
    return summary


def loaded(model: Extractor | Path | str | None) -> Extractor:
    return model if isinstance(model, Extractor) else load(model)


def title(sources: Iterable[Path]) -> str:
    """That of the page about these files."""
    return f"Opinions in {', '.join(path.name for path in sources)}"


def answers(
    sheet: sheets.Sheet,
    extractor: Extractor,
    summary: Summary,
    *,
    domain: str | None = None,
    min_score: float | None = None,
    progress: bool = False,
) -> Iterator[tuple[Row, Result]]:
    """Each row with its result, counted in `summary`.

    Each column of text is read on its own, so that no opinion lies across two. The longest goes first,
    and settles the domain of the others.
    """
    from tqdm import tqdm

    width = len(sheet.text_columns)
    domain_column = None if domain else sheets.find_column(sheet.columns, "domain")
    rows, *ahead = tee(sheet.rows, width + 1)

    def own_domain(row: Row) -> str | None:
        name = sheets.cell_text(row.cells.get(domain_column)).strip() if domain_column else ""
        known = extractor.find_domain(name)
        if name and not known:
            summary.unknown_domains[name] += 1
        return known

    def read(rank: int, domains: Iterable[tuple[Row, str | None]]) -> Iterator[Result]:
        reviews = (Review(row.id, _text(row, rank), domain=name) for row, name in domains)
        return extractor.stream(reviews, domain, min_score=min_score)

    longest = tee(read(0, ((row, own_domain(row)) for row in ahead[0])), width)
    others = [
        read(rank, zip(ahead[rank], (result.domain for result in longest[rank]), strict=True))
        for rank in range(1, width)
    ]
    # Results come a chunk at a time, so only the mean rate says anything.
    options = {"unit": " reviews", "smoothing": 0, "miniters": 1} | ({} if progress else {"disable": True})
    with tqdm(total=sheet.count, **options) as bar:
        for row, *results in zip(rows, longest[0], *others, strict=True):
            result = _joined(row, results) if width > 1 else results[0]
            summary.add(result)
            bar.update()
            yield row, result


def _by_length(row: Row) -> list[Part]:
    return sorted(row.parts, key=lambda part: part.start - part.end)


def _text(row: Row, rank: int) -> str:
    texts = [row.text[start:end] for _, start, end in _by_length(row)] or [row.text]
    return texts[rank] if rank < len(texts) else ""


def _joined(row: Row, results: list[Result]) -> Result:
    """One result from those of a row's cells, which come longest first."""
    by_part = dict(zip(_by_length(row), results, strict=False))
    found = [(part.column, sheets.shifted(q, part.start)) for part in row.parts for q in by_part[part].quads]
    flag = next((result.flag for result in by_part.values() if result.flag), "")
    if flag and (found or not results[0].flag) and not flag.startswith(("partly ", "perhaps ")):
        flag = f"partly {flag}"
    return replace(
        results[0],
        text="\n".join(by_part[part].text for part in row.parts),
        quads=tuple(quad for _, quad in found),
        flag=flag,
        columns=tuple(column for column, _ in found),
    )
