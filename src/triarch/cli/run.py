"""`triarch run`."""

from __future__ import annotations

import argparse
import os
import signal
import sys

from triarch import hardware
from triarch.cli import common
from triarch.errors import TriarchError, printable
from triarch.planning import wishes
from triarch.planning.cards import detect
from triarch.settings import Request, Setting
from triarch.tuning import profiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", default="", help="with commas between; or TRIARCH_PROFILE")
    parser.add_argument("--backend", default="", help="in place of the detected one")
    parser.add_argument("--list", action="store_true", help="show what each profile means here")
    common.add_machine(parser)
    parser.add_argument("command", nargs="*", metavar="-- CMD", help="the program to run")


def _show(known: profiles.Profiles, backend: str) -> None:
    for name, profile in known.by_name.items():
        meaning = known.meaning([name], backend, profiles.FILE)
        words = [*meaning.flags, *(f"{k}={v}" for k, v in meaning.variables.items())]
        lines = [profile.reason, profile.risk and f"Risk: {profile.risk}"]
        lines.append(f"On {backend}: {' '.join(words) or 'nothing'}")
        print("\n  ".join(map(printable, (name, *filter(None, lines)))))


def run(arguments: argparse.Namespace) -> int:
    options = {
        "TRIARCH_PROFILE": Setting(arguments.profile, "--profile"),
        "TRIARCH_BACKEND": Setting(arguments.backend, "--backend"),
    }
    request = Request(options, os.environ)
    named = wishes.named_backend(request)
    backend = (named or detect(hardware.machines(common.snapshots(arguments.machine)))).backend
    known = profiles.Profiles(profiles.project_file("."))
    if arguments.list:
        _show(known, backend)
        return 0
    chosen = request.get("TRIARCH_PROFILE")
    if not chosen or not arguments.command:
        raise TriarchError("run needs a profile and a command.", "Write --profile P -- CMD.")

    meaning = known.meaning(profiles.split(chosen.value), backend, chosen.origin)
    notes = profiles.idle_note(meaning, backend)
    if meaning.flags:
        notes.append(f"The flags of {chosen.value} apply only where it is built with them.")
    for name, value in meaning.variables.items():
        if os.environ.setdefault(name, value) != value:
            notes.append(f"{name} stays at your {os.environ[name]}, and not {value}.")
    for note in notes:
        print(f"Triarch: {printable(note)}", file=sys.stderr, flush=True)

    # The program takes this process's place, so signals and the exit status are its own.
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(arguments.command[0], arguments.command)
    except OSError as error:
        print(
            TriarchError(f"cannot run {arguments.command[0]}: {error.strerror}."), file=sys.stderr
        )
        return 127 if isinstance(error, FileNotFoundError) else 126
