"""Runs the candidates in turns, and rejects those that crash, hang or print other results."""

from __future__ import annotations

import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from triarch._model.errors import TriarchError
from triarch._system import process
from triarch._tuning.candidates import Candidate
from triarch._tuning.output_comparison import Tolerance
from triarch._tuning.trees import Project

MOST_LINE_MIB = 16


class Limits(NamedTuple):
    budget: float  # seconds, for all runs
    repeats: int
    timeout: float | None  # of one run; None goes by the reference's time


class Trials:
    def __init__(
        self, project: Project, command: list[str], tolerance: Tolerance | None, limits: Limits
    ) -> None:
        self._project, self._command = project, command
        self._tolerance, self._limits = tolerance, limits
        self._expected: tuple[IO[bytes], Candidate] | None = None
        self._timeout = limits.timeout
        self._deadline = time.monotonic() + limits.budget

    def _words(self, candidate: Candidate) -> list[str]:
        tree = self._project.tree(candidate.compile)
        words = [word.replace("{build}", str(tree)) for word in self._command]
        if words == self._command and (tree / words[0]).is_file():
            words[0] = str(tree / words[0])
        return [*words, *candidate.arguments]

    def _lines(self, output: IO[bytes], candidate: Candidate) -> Iterator[str]:
        """Each candidate has a tree of its own, whose path is no difference."""
        tree, most = str(self._project.tree(candidate.compile)), MOST_LINE_MIB << 20
        output.seek(0)
        while line := output.readline(most + 1):
            if len(line) > most:
                raise TriarchError(
                    f"{candidate.name} printed a line over the limit of {MOST_LINE_MIB} MiB.",
                    "Have it print shorter lines, or pass --unchecked.",
                )
            yield line.decode(errors="backslashreplace").replace(tree, "{build}")

    def _difference(self, output: IO[bytes], candidate: Candidate) -> str:
        if not self._tolerance:
            return ""
        lines = self._lines(output, candidate)
        if self._expected:
            return self._tolerance.difference(lines, self._lines(*self._expected))
        if not self._tolerance.has_numbers(lines):
            raise TriarchError(
                "the command prints no numbers, so a wrong candidate would pass.",
                "Have it print some results, or pass --unchecked.",
            )
        self._expected = output, candidate
        return ""

    def _run(self, candidate: Candidate, output: IO[bytes]) -> float | None:
        """The time, or None if the budget ran out. Sets the rejection."""
        left = self._deadline - time.monotonic()
        if left <= 0:
            return None
        environment = {**os.environ, **self._project.environment, **candidate.variables}
        limit = min(left, self._timeout or left)
        output.seek(0)
        output.truncate()
        outcome = process.run(self._words(candidate), limit, environment, output=output)
        seconds = outcome.seconds
        if outcome.failure and seconds >= left:
            return None
        if outcome.failure and seconds >= limit:
            candidate.rejection = f"it hangs: it {outcome.failure}"
        elif outcome.failure:
            said = outcome.errors.strip().splitlines()[-1:]
            candidate.rejection = ": ".join(
                [f"it {outcome.failure}", *(s[:200].rstrip(".") for s in said)]
            )
        else:
            candidate.rejection = self._difference(output, candidate)
        self._timeout = self._timeout or round(10 * seconds + 5, 1)
        return seconds

    def measure(self, candidates: list[Candidate], tell: Callable[[str], None]) -> None:
        """The outputs go to files beside the trees, as a temporary folder may be in memory."""
        folder = self._project.root
        with (
            tempfile.TemporaryFile(dir=folder) as first,
            tempfile.TemporaryFile(dir=folder) as later,
        ):
            self._take_turns(candidates, tell, lambda: later if self._expected else first)

    def _take_turns(
        self,
        candidates: list[Candidate],
        tell: Callable[[str], None],
        output: Callable[[], IO[bytes]],
    ) -> None:
        """Round 0 checks and warms up, and is not timed. Later ones are each in another order."""
        reference, order = candidates[0], random.Random(0)
        for number in range(self._limits.repeats + 1):
            turns = [candidate for candidate in candidates if not candidate.rejection]
            if number:
                order.shuffle(turns)
            left = max(0, self._deadline - time.monotonic())
            tell(f"Round {number}/{self._limits.repeats}: {len(turns)} to run, {left:.0f} s left.")
            for candidate in turns:
                seconds = self._run(candidate, output())
                if seconds is None:
                    tell("The budget is spent.")
                    return
                if reference.rejection:
                    raise TriarchError(
                        f"the reference ({reference.name}) fails: {reference.rejection}.",
                        "Check the command. If its results vary from run to run, widen --tolerance "
                        "or leave lines out with --ignore.",
                    )
                if candidate.rejection:
                    tell(f"Rejected {candidate.name}: {candidate.rejection}.")
                elif number:
                    candidate.seconds.append(seconds)
