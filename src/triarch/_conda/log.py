"""Reads rattler-build's log: which package it is at, and why it has failed."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

_PROBLEM = re.compile(r"(?i)\berror\b|Triarch: |does not exist")
_COMMAND = "+ "  # the prefix with which the shell traces each command of a test
_MOST_LINES, _MOST_CHARACTERS = 12, 200


class Entry(NamedTuple):
    """One message of the log. rattler-build's final error report belongs to no package."""

    text: str
    package: str = ""  # as in libtriarch-0.2.0-h1234567_0
    is_test: bool = False
    is_output: bool = False  # whether a script in the recipe printed it
    is_verdict: bool = False

    @property
    def step(self) -> str:
        """Returns the current step, such as "testing PACKAGE", or "" outside any package."""
        return self.package and f"{'testing' if self.is_test else 'building'} {self.package}"


def parse(line: str) -> Entry:
    """Parses a line that rattler-build wrote under `--log-style json`."""
    try:
        record = json.loads(line) if line.startswith('{"') else None
    except ValueError:  # The last line is cut short if rattler-build was killed.
        record = None
    if not record:
        return Entry(line.rstrip(), is_verdict=True)
    span: dict[str, str] = next((span for span in record.get("spans", ()) if "recipe" in span), {})
    return Entry(
        str(record["fields"].get("message", "")),
        span.get("recipe", "").removesuffix(".conda"),
        "test" in span.get("name", ""),
        record["target"].endswith("::execution"),
    )


def _of_a_test(lines: list[str]) -> list[str]:
    """Returns the command that failed, and the end of what it printed."""
    start = max((i for i, line in enumerate(lines) if line.startswith(_COMMAND)), default=0)
    first, rest = lines[start : start + 1], lines[start + 1 :]
    return [*first, *(["..."] if len(rest) > _MOST_LINES else []), *rest[-_MOST_LINES:]]


def cause(entries: Sequence[Entry]) -> list[str]:
    """Returns the lines that explain a failure, taken only from the step that failed."""
    last = next((entry for entry in reversed(entries) if entry.package), Entry(""))
    verdict = [entry.text.strip(" │×╰─▶") for entry in entries if entry.is_verdict]  # noqa: RUF001
    verdict = [re.sub(r"^Error: +\W ", "", line) for line in verdict if line]
    lines = verdict[:_MOST_LINES]
    if re.search("Script (execution )?failed", " ".join(verdict)):
        output = [e.text for e in entries if e.is_output and e.step == last.step and e.text.strip()]
        problems = [line for line in output if _PROBLEM.search(line)]
        lines = _of_a_test(output) if last.is_test else problems[-6:] or output[-3:]
    lines = [line.rstrip()[:_MOST_CHARACTERS] for line in lines]
    if not last.package:
        return lines
    head = f"The {'test' if last.is_test else 'build'} of {last.package}.conda failed:"
    return [head, *(f"  {line}" for line in lines)]
