"""What a reader did with each row of a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

Outcome = Literal["skipped", "remapped", "noted"]
LINES_KEPT = 100


@dataclass(frozen=True)
class Finding:
    """The rows that met one fate for one cause, with the first of their line numbers."""

    outcome: Outcome
    cause: str
    count: int
    lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Report:
    """Rows read, and those among them that were skipped, remapped or noted."""

    file: str
    format: str
    read: int = 0
    findings: tuple[Finding, ...] = field(default=())

    @property
    def used(self) -> int:
        return self.read - self.count("skipped")

    def count(self, outcome: Outcome) -> int:
        return sum(finding.count for finding in self.findings if finding.outcome == outcome)

    def adding(self, outcome: Outcome, cause: str, lines: Any) -> "Report":
        """This report with more lines under a cause."""
        if not len(lines):
            return self
        by_cause = {(finding.outcome, finding.cause): finding for finding in self.findings}
        before = by_cause.get((outcome, cause), Finding(outcome, cause, 0))
        numbers = (*before.lines, *map(int, lines[:LINES_KEPT]))[:LINES_KEPT]
        by_cause[outcome, cause] = Finding(outcome, cause, before.count + len(lines), numbers)
        return replace(self, findings=tuple(by_cause.values()))

    def reading(self, rows: int) -> "Report":
        return replace(self, read=self.read + rows)

    def headline(self) -> str:
        return (
            f"{self.file} ({self.format}): {self.read:,} rows read, {self.used:,} used, "
            f"{self.count('remapped'):,} remapped, {self.count('skipped'):,} skipped"
        )

    def details(self) -> list[str]:
        return [f"{f.count:,} {f.outcome}: {f.cause} ({name_lines(f.lines, f.count)})" for f in self.findings]

    def __str__(self) -> str:
        return "\n  ".join([self.headline(), *self.details()])

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Report":
        findings = tuple(Finding(**(f | {"lines": tuple(f["lines"])})) for f in stored["findings"])
        return cls(stored["file"], stored["format"], stored["read"], findings)


def name_lines(lines: Iterable[int], count: int, most: int = 5) -> str:
    """
    >>> name_lines([3, 9], 2)
    'lines 3, 9'
    """
    shown = ", ".join(map(str, list(lines)[:most]))
    return f"line {shown}" if count == 1 else f"lines {shown}{', …' if count > most else ''}"
