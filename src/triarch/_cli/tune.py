"""`triarch tune`, which finds a project's fastest profiles and settings by measuring."""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from triarch._backends import CPU
from triarch._cli import common
from triarch._model.errors import TriarchError, printable
from triarch._planning import profiles
from triarch._planning.resolve import split_profiles
from triarch._tuning import candidates, ranking, result_files, winner
from triarch._tuning.candidates import Candidate, Knob
from triarch._tuning.output_comparison import Tolerance
from triarch._tuning.trees import Project
from triarch._tuning.trials import STANDARD_OUTPUT, Limits, Trials

FORMAT = 1
# --compile takes a profile's flags, and --run takes its variables.
_PARTS = {"compile": "flags", "run": "variables"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--source", type=Path, default=Path(), metavar="DIR", help="the CMake project (default: .)")
    add("-D", action="append", default=[], metavar="NAME=VALUE", help="an option for every tree")
    add("--compile", metavar="P,...", help="the compile profiles to try; a+b joins two")
    add("--run", metavar="P,...", help="the run profiles to try")
    add(
        "--results",
        action="append",
        default=[],
        metavar="FILE",
        help="a file of results to compare, or - for the standard output. Without it, a profile "
        "that may change arithmetic is tried only if you name it",
    )
    add("--knob", action="append", default=[], help="as '--ps-freq 1,2' or THREADS=2,4")
    add("--tolerance", type=float, default=1e-6, help="relative, on each number (default: 1e-6)")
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


def _results(arguments: argparse.Namespace) -> list[str]:
    """Returns the names in --results, with one name for each file."""
    if arguments.results and arguments.unchecked:
        raise TriarchError(
            f"--results names {arguments.results[0]} to compare, and --unchecked compares nothing.",
            "Leave one of them out.",
        )
    by_file = {}
    for name in arguments.results:
        if name != STANDARD_OUTPUT:
            result_files.check(name)
        by_file[name if name == STANDARD_OUTPUT else os.path.realpath(name)] = name
    return list(by_file.values())


def _is_named(given: str | None) -> bool:
    return bool(given and split_profiles(given))


def _names(given: str | None, part: str, known: profiles.Profiles) -> list[str]:
    if not given or not _is_named(given):
        return [name for name, profile in known.by_name.items() if getattr(profile, part)]
    known.settings(split_profiles(given), CPU.name, f"--{part}")
    return ["+".join(split_profiles(name)) for name in given.split(",") if split_profiles(name)]


def _to_try(
    names: list[str],
    option: str,
    arguments: argparse.Namespace,
    known: profiles.Profiles,
    backend: str,
) -> tuple[list[str], list[str]]:
    """Returns the profiles for --compile or --run, the reference's first, and notes on the rest.

    What a program prints may be only its progress, which a wrong result would pass. So a profile
    that may change results needs the user to name it, or to name the results.
    """
    if _is_named(getattr(arguments, option)):
        return candidates.distinct(names, _PARTS[option], known, backend)
    doubts = candidates.doubts(names, _PARTS[option], known, backend)
    harmless = [name for name in names if name not in doubts]
    if not harmless:
        name, word = next(iter(doubts.items()), ("", ""))
        raise TriarchError(
            f"no {option} profile can be the reference.",
            name and f"{name} in {profiles.FILE} has {word}, which may change results.",
            f"Name the profiles to try with --{option}. The first is the reference.",
        )
    if arguments.results:
        return candidates.distinct([*harmless, *doubts], _PARTS[option], known, backend)
    kept, notes = candidates.distinct(harmless, _PARTS[option], known, backend)
    return kept, notes + [
        f"{name} is not tried, as {word} may change results. To try it, name the results with "
        f"--results, or the profile with --{option}."
        for name, word in doubts.items()
    ]


@contextlib.contextmanager
def _as_the_projects_failure(project: Project) -> Iterator[None]:
    try:
        yield
    except TriarchError as error:
        what = f"cannot tune {project.source}: {error.what.rstrip('.')}."
        raise TriarchError(what, *error.details) from None


def _prepare(arguments: argparse.Namespace, project: Project, tried: list[Candidate]) -> str:
    """Fills `tried`, builds its trees, and returns the backend."""
    known = profiles.Profiles(profiles.project_file(str(project.source)))
    compiles = _names(arguments.compile, "compile", known)
    runs, knobs = _names(arguments.run, "run", known), list(map(Knob.parse, arguments.knob))
    # What a profile means depends on the backend, which only configuring can tell.
    configured = compiles[0] if compiles else "default"
    _tell(f"Configuring {project.source}.")
    with _as_the_projects_failure(project):
        backend = project.configure(configured)
    compiles, notes = _to_try(compiles, "compile", arguments, known, backend)
    runs, more = _to_try(runs, "run", arguments, known, backend)
    _tell(f"Building {compiles[0]} in {project.tree(compiles[0])}.")
    with _as_the_projects_failure(project):
        if compiles[0] != configured:
            project.configure(compiles[0])
        project.build(compiles[0])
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
    given, tolerance, results = _project(arguments), _tolerance(arguments), _results(arguments)
    if not re.fullmatch(r"[\w.-]+", arguments.name):
        raise TriarchError(f"--name is '{arguments.name}'.", "Use letters, digits, '.' and '-'.")
    project = winner.with_users_entries(given, arguments.name)
    if kept := sorted({*project.defines, *project.environment} - given.defines.keys()):
        _tell(f"Taking {', '.join(kept)} from the preset {arguments.name}, where they stay.")
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(ending, signal.default_int_handler)
    tried: list[Candidate] = []
    try:
        backend = _prepare(arguments, project, tried)
        limits = Limits(arguments.budget, arguments.repeats, arguments.timeout)
        Trials(project, arguments.command, results, tolerance, limits).measure(tried, _tell)
    except KeyboardInterrupt:
        ranked = ranking.rank(tried).ranked if tried else []
        _report(tried, ranking.Ranking(ranked, None, "the tuner was interrupted"), arguments.json)
        return 130
    result = ranking.rank(tried)
    try:
        _report(tried, result, arguments.json)
        sys.stdout.flush()
    finally:  # Measuring took long, so a report that cannot be written does not lose the winner.
        if result.winner:
            winner.write(given, arguments.name, result.winner, backend)
    if best := result.winner:
        _tell(f"It is now the preset {arguments.name} in {project.source / winner.FILE}.")
        variables = [knob for knob in best.knobs if not knob.startswith("-")]
        words = [*(["env", *variables] if variables else []), *arguments.command, *best.arguments]
        _tell("Configure that with --fresh, build it, and run:")
        _tell(f"  triarch run --profile {best.run} -- {shlex.join(words)}")
    return 0
