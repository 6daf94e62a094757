"""`triarch tune`."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import signal
import sys
from pathlib import Path
from statistics import median

from triarch._backends import CPU
from triarch._cli import common
from triarch._model.errors import TriarchError, printable
from triarch._planning import profiles
from triarch._planning.resolve import split_profiles
from triarch._tuning import candidates, ranking, winner
from triarch._tuning.candidates import Candidate, Knob
from triarch._tuning.output_comparison import Tolerance
from triarch._tuning.trees import Project
from triarch._tuning.trials import Limits, Trials

FORMAT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", type=Path, default=Path(), metavar="DIR", help="the CMake project (default: .)")
    add("-D", action="append", default=[], metavar="NAME=VALUE", help="an option for every tree")
    add("--compile", metavar="P,...", help="the compile profiles (default: all); a+b joins two")
    add("--run", metavar="P,...", help="the run profiles (default: all)")
    add("--knob", action="append", default=[], help="as '--ps-freq 1,2' or THREADS=2,4")
    add(
        "--tolerance", type=float, default=1e-6, help="relative, on printed numbers (default: 1e-6)"
    )
    add("--absolute", type=float, default=0, help="a tolerance for numbers near 0")
    add("--ignore", metavar="REGEX", help="lines not to compare, such as those with a time")
    add("--unchecked", action="store_true", help="compare no output")
    add("--budget", type=float, default=600, metavar="S", help="for all runs (default: 600)")
    add("--repeats", type=int, default=12, metavar="N", help="the most timed runs (default: 12)")
    add("--timeout", type=float, metavar="S", help="of a run (default: 10 times the reference's)")
    add("--name", default="tuned", help="the winner's preset (default: tuned)")
    common.add_json(parser)
    add("command", nargs="+", metavar="-- CMD", help="a program in the tree, or any with {build}")


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _project(arguments: argparse.Namespace) -> Project:
    source = arguments.source.resolve()
    if not (source / "CMakeLists.txt").is_file():
        raise TriarchError(f"{source} has no CMakeLists.txt.", "Name the project with --source.")
    defines = {}
    for text in arguments.D:
        found = re.fullmatch(r"(?s)([\w.+-]+)(?::\w+)?=(.*)", text)
        if not found or found[1] == "TRIARCH_PROFILE":
            raise TriarchError(
                f"cannot use -D{text}.", "Write -DNAME=VALUE; profiles go in --compile."
            )
        defines[found[1]] = found[2]
    return Project(source, source / "build" / "tune", defines, {})


def _tolerance(arguments: argparse.Namespace) -> Tolerance | None:
    for name in ("tolerance", "absolute", "budget", "repeats", "timeout"):
        value, may_be_0 = getattr(arguments, name), name in ("tolerance", "absolute")
        if value is not None and not (0 < value < 1e7 or (may_be_0 and value == 0)):
            raise TriarchError(f"--{name} is {value}.", "Give a positive number below 1e7.")
    try:
        ignored = re.compile(arguments.ignore) if arguments.ignore else None
    except re.error as error:
        raise TriarchError(f"--ignore is no regular expression: {error}.") from None
    return (
        None if arguments.unchecked else Tolerance(arguments.tolerance, arguments.absolute, ignored)
    )


def _names(given: str | None, part: str, known: profiles.Profiles) -> list[str]:
    if not given or not split_profiles(given):
        return [name for name, profile in known.by_name.items() if getattr(profile, part)]
    known.settings(split_profiles(given), CPU.name, f"--{part}")
    return ["+".join(split_profiles(name)) for name in given.split(",") if split_profiles(name)]


def _prepare(arguments: argparse.Namespace, project: Project, tried: list[Candidate]) -> str:
    """Fills `tried`, builds its trees, and returns the backend."""
    known = profiles.Profiles(profiles.project_file(str(project.source)))
    compiles = _names(arguments.compile, "compile", known)
    runs, knobs = _names(arguments.run, "run", known), list(map(Knob.parse, arguments.knob))
    _tell(f"Building {compiles[0]} in {project.tree(compiles[0])}.")
    try:
        backend = project.configure(compiles[0])
        project.build(compiles[0])
    except TriarchError as error:
        raise TriarchError(f"cannot tune {project.source}: {error.what}.") from None
    compiles, notes = candidates.distinct(compiles, "flags", known, backend)
    runs, more = candidates.distinct(runs, "variables", known, backend)
    tried += candidates.combine(compiles, runs, knobs, known, backend)
    overridden = sorted({name for c in tried for name in c.variables} & os.environ.keys())
    more += [f"Candidates set {name} in place of yours." for name in overridden]
    for note in notes + more:
        _tell(note)
    for profile in compiles[1:]:
        _tell(f"Building {profile} in {project.tree(profile)}.")
        try:
            project.configure(profile)
            project.build(profile)
        except TriarchError as error:
            _tell(f"Rejected {profile}: {error.what}.")
            for candidate in tried:
                if candidate.compile == profile:
                    candidate.rejection = error.what
    return backend


def _report(tried: list[Candidate], result: ranking.Ranking, as_json: bool) -> None:
    others = [candidate for candidate in tried if candidate not in result.ranked]
    if as_json:
        keys = ("name", "compile", "run", "arguments", "variables", "seconds", "rejection")
        listed = [{key: getattr(c, key) for key in keys} for c in (*result.ranked, *others)]
        best = result.winner.name if result.winner else None
        common.print_json(
            {"format": FORMAT, "winner": best, "reason": result.reason, "candidates": listed}
        )
        return
    rows = [("candidate", "median, s", "spread, s", "runs", "speed-up")]
    for c in result.ranked:
        middle = median(c.seconds)
        gain = f"{median(tried[0].seconds) / middle:.2f}" if tried[0].seconds else "-"
        rows.append(
            (c.name, f"{middle:.3f}", f"{ranking.spread(c.seconds):.3f}", str(len(c.seconds)), gain)
        )
    if result.ranked:
        common.print_table(rows)
        print()
    for c in others:
        print(
            printable(
                f"Rejected {c.name}: {c.rejection}." if c.rejection else f"Not timed: {c.name}."
            )
        )
    outcome = f"The winner is {result.winner.name}" if result.winner else "There is no winner"
    print(printable(f"{outcome}: {result.reason}."))


def run(arguments: argparse.Namespace) -> int:
    given, tolerance = _project(arguments), _tolerance(arguments)
    if not re.fullmatch(r"[\w.-]+", arguments.name):
        raise TriarchError(f"--name is '{arguments.name}'.", "Use letters, digits, '.' and '-'.")
    project = winner.with_users_entries(given, arguments.name)
    if kept := sorted({*project.defines, *project.environment} - given.defines.keys()):
        _tell(f"Taking {', '.join(kept)} from the preset {arguments.name}, where they stay.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tried: list[Candidate] = []
    try:
        backend = _prepare(arguments, project, tried)
        limits = Limits(arguments.budget, arguments.repeats, arguments.timeout)
        Trials(project, arguments.command, tolerance, limits).measure(tried, _tell)
    except KeyboardInterrupt:
        ranked = ranking.rank(tried).ranked if tried else []
        _report(tried, ranking.Ranking(ranked, None, "the tuner was interrupted"), arguments.json)
        return 130
    result = ranking.rank(tried)
    _report(tried, result, arguments.json)
    if best := result.winner:
        winner.write(given, arguments.name, best, backend)
        sys.stdout.flush()
        _tell(f"It is now the preset {arguments.name} in {project.source / winner.FILE}.")
        variables = [knob for knob in best.knobs if not knob.startswith("-")]
        words = [*(["env", *variables] if variables else []), *arguments.command, *best.arguments]
        _tell("Configure that with --fresh, build it, and run:")
        _tell(f"  triarch run --profile {best.run} -- {shlex.join(words)}")
    return 0
