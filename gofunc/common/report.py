"""What a reader did with each row of a file."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

Outcome = Literal["skipped", "remapped", "noted"]
LINES_KEPT = 100
"""Line numbers kept for one cause: enough to find the fault, while a report on a huge file stays small."""


@dataclass(frozen=True)
class Finding:
    """The rows that met one fate for one cause, with the first of their line numbers."""

    outcome: Outcome
    cause: str
    count: int
    lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Report:
    """Rows read, and those among them that were skipped, remapped or noted.

    Examples
    --------
    >>> print(Report("lab.tsv", "table").reading(10).adding("skipped", "unknown term", [3, 9]))
    lab.tsv (table): 10 rows read, 8 used, 0 remapped, 2 skipped
      2 skipped: unknown term (lines 3, 9)
    """

    file: str
    format: str
    read: int = 0
    findings: tuple[Finding, ...] = ()

    @property
    def used(self) -> int:
        """The rows that were read and not skipped."""
        return self.read - self.count("skipped")

    def count(self, outcome: Outcome) -> int:
        """The rows with this outcome, whatever the cause."""
        return sum(finding.count for finding in self.findings if finding.outcome == outcome)

    def adding(self, outcome: Outcome, cause: str, lines: Collection[int]) -> "Report":
        """Record what became of some rows.

        Parameters
        ----------
        outcome
            What was done with them.
        cause
            Why, in words for the user. Rows with the same outcome and cause make one finding.
        lines
            The line number of each row. There may be none.

        Returns
        -------
        A report with those rows too. This one is not changed.
        """
        if len(lines) == 0:
            return self
        by_cause = {(finding.outcome, finding.cause): finding for finding in self.findings}
        before = by_cause.get((outcome, cause), Finding(outcome, cause, 0))
        room = LINES_KEPT - len(before.lines)
        kept_lines = before.lines + tuple(int(line) for line in islice(lines, room))
        by_cause[outcome, cause] = Finding(outcome, cause, before.count + len(lines), kept_lines)
        return replace(self, findings=tuple(by_cause.values()))

    def reading(self, rows: int) -> "Report":
        """This report with more rows read."""
        return replace(self, read=self.read + rows)

    def headline(self) -> str:
        """The file and its totals, on one line."""
        return (
            f"{self.file} ({self.format}): {self.read:,} rows read, {self.used:,} used, "
            f"{self.count('remapped'):,} remapped, {self.count('skipped'):,} skipped"
        )

    def details(self) -> list[str]:
        """One line for each finding."""
        return [
            f"{finding.count:,} {finding.outcome}: {finding.cause}"
            + (f" ({name_lines(finding.lines, finding.count)})" if finding.lines else "")
            for finding in self.findings
        ]

    def __str__(self) -> str:
        return "\n  ".join([self.headline(), *self.details()])

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Report":
        """The report that `dataclasses.asdict` made this from."""
        findings = tuple(
            Finding(finding["outcome"], finding["cause"], finding["count"], tuple(finding["lines"]))
            for finding in stored["findings"]
        )
        return cls(stored["file"], stored["format"], stored["read"], findings)


def name_lines(lines: Iterable[int], count: int, most: int = 5) -> str:
    """Name the first `most` of some line numbers, of which there are `count` in all.

    >>> name_lines([3, 9], 2)
    'lines 3, 9'
    """
    shown = ", ".join(str(line) for line in islice(lines, most))
    if count == 1:
        return f"line {shown}"
    if count > most:
        return f"lines {shown}, …"
    return f"lines {shown}"
