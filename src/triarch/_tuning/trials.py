"""Runs the candidates in turns, and rejects those that crash, hang or give other results."""

from __future__ import annotations

import contextlib
import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from triarch._model.errors import TriarchError
from triarch._system import process
from triarch._tuning import result_files
from triarch._tuning.candidates import Candidate
from triarch._tuning.output_comparison import Tolerance
from triarch._tuning.trees import Project

MOST_LINE_MIB = 16
STANDARD_OUTPUT = "-"  # as a name in --results


class Limits(NamedTuple):
    budget: float  # seconds, for all runs
    repeats: int
    timeout: float | None  # of one run; None derives it from the reference's time


class Trials:
    def __init__(
        self,
        project: Project,
        command: list[str],
        results: list[str],
        tolerance: Tolerance | None,
        limits: Limits,
    ) -> None:
        self._project, self._command = project, command
        self._files = [name for name in results if name != STANDARD_OUTPUT]
        self._needs_printed_numbers = STANDARD_OUTPUT in results or not results
        self._expected_files: dict[str, IO[bytes]] = {}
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
        """Yields the output's lines with the tree's path masked, as it differs by candidate."""
        tree, most = str(self._project.tree(candidate.compile)), MOST_LINE_MIB << 20
        output.seek(0)
        while line := output.readline(most + 1):
            if len(line) > most:
                raise TriarchError(
                    f"{candidate.name} wrote a line over the limit of {MOST_LINE_MIB} MiB.",
                    "Have it write shorter lines, or pass --unchecked.",
                )
            yield line.decode(errors="backslashreplace").replace(tree, "{build}")

    def _paths(self, candidate: Candidate) -> dict[str, str]:
        """Returns where this candidate writes each of the named files."""
        tree = str(self._project.tree(candidate.compile))
        return {name: name.replace("{build}", tree) for name in self._files}

    def _keep(self, output: IO[bytes], reference: Candidate, tolerance: Tolerance) -> None:
        """Keeps the results of the reference's first run, if they can show a difference."""
        lines = self._lines(output, reference)
        if self._needs_printed_numbers and not tolerance.has_numbers(lines):
            raise TriarchError(
                "the command prints no numbers, so a wrong candidate would pass.",
                "Have it print some results, name their file with --results, or pass --unchecked.",
            )
        for name, path in self._paths(reference).items():
            kept = self._expected_files[name]
            with open(path, "rb") as file:
                shutil.copyfileobj(file, kept)
            if not (
                result_files.is_binary(kept) or tolerance.has_text(self._lines(kept, reference))
            ):
                raise TriarchError(
                    f"{path} in --results has nothing to compare, so a wrong candidate would pass.",
                    "Name a file that has the results, and do not --ignore them.",
                )
        self._expected = output, reference

    def _difference(self, output: IO[bytes], candidate: Candidate) -> str:
        if not self._tolerance:
            return ""
        paths = self._paths(candidate)
        for path in (path for path in paths.values() if not os.path.isfile(path)):
            return f"it wrote no {path}, which --results names"
        if not self._expected:
            self._keep(output, candidate, self._tolerance)
            return ""
        printed, reference = self._expected
        differ = self._tolerance.difference
        if found := differ(self._lines(output, candidate), self._lines(printed, reference)):
            return found
        for name, wanted in self._expected_files.items():
            with open(paths[name], "rb") as got:
                if result_files.is_binary(wanted):
                    if not result_files.have_the_same_bytes(got, wanted):
                        return f"the binary file {name} is not the same as the reference's"
                elif found := differ(self._lines(got, candidate), self._lines(wanted, reference)):
                    return f"in {name}, {found}"
        return ""

    def _run(self, candidate: Candidate, output: IO[bytes]) -> float | None:
        """Runs a candidate and sets its rejection. Returns its time, or None if over budget."""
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
        """Times the candidates. Their output goes beside the trees, as /tmp may be in memory."""
        with contextlib.ExitStack() as stack:
            first, later, *kept = (
                stack.enter_context(tempfile.TemporaryFile(dir=self._project.root))
                for _ in range(2 + len(self._files))
            )
            self._expected_files = dict(zip(self._files, kept))
            self._take_turns(candidates, tell, lambda: later if self._expected else first)

    def _take_turns(
        self,
        candidates: list[Candidate],
        tell: Callable[[str], None],
        output: Callable[[], IO[bytes]],
    ) -> None:
        """Runs the rounds. Round 0 checks and warms up untimed, and later rounds are shuffled."""
        reference, order = candidates[0], random.Random(0)
        for number in range(self._limits.repeats + 1):
            turns = [candidate for candidate in candidates if not candidate.rejection]
            if number:
                order.shuffle(turns)
            left = max(0, self._deadline - time.monotonic())
            tell(f"Round {number}/{self._limits.repeats}: {len(turns)} to run, {left:.0f} s left.")
            for candidate in turns:
                with contextlib.ExitStack() as stack:
                    for path in self._paths(candidate).values():
                        stack.enter_context(result_files.cleared(path))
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
