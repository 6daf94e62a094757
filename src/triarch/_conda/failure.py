"""Finds the cause of a failure in conda-build's log."""

from __future__ import annotations

import re

_PROBLEM = re.compile(r"(?i)\berror\b|Triarch: |nothing provides|not installable|does not exist")
_TEST_START = re.compile(r"TEST START: (?:.*/)?(\S+)")
_TEST_FAILED = re.compile(r"(WARNING: ?)?Tests failed for |.*\bTESTS FAILED: ")
# The shell traces each command of a test with a plus. Without a command, solving has failed.
_COMMAND = "+ "
_SOLVING = "failed to get package records"
_MOST_LINES, _MOST_CHARACTERS = 12, 200


def _of_a_test(lines: list[str]) -> list[str]:
    """Returns the command that failed or the solver's complaint, and the end of what follows."""
    end = next((i for i, line in enumerate(lines) if _TEST_FAILED.match(line)), len(lines))
    starts = [i for i in range(end) if lines[i].startswith(_COMMAND) or _SOLVING in lines[i]]
    if not starts:
        return lines[:end][-_MOST_LINES:]
    first, *rest = lines[starts[-1] : end]
    return [first, *(["..."] if len(rest) > _MOST_LINES else []), *rest[-_MOST_LINES:]]


def cause(log: str) -> list[str]:
    """Returns the lines that tell why. They come from the step that failed, and no earlier one."""
    step: list[str] = []
    package = ""  # whose test has started and has not ended
    for line in filter(str.strip, log.splitlines()):
        if started := _TEST_START.match(line):
            step, package = [], started[1]
        elif line.startswith(("TEST END:", "BUILD START:", "Packaging ")):
            step, package = [], ""
        else:
            step.append(line.rstrip()[:_MOST_CHARACTERS])
    if package:
        return [f"The test of {package} failed:", *(f"  {line}" for line in _of_a_test(step))]
    return [line.strip() for line in [s for s in step if _PROBLEM.search(s)][-6:] or step[-3:]]
