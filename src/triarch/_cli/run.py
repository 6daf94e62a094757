"""`triarch run`, which runs a program with a tuning profile's variables."""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys

from triarch._cli import common
from triarch._model.errors import TriarchError, printable
from triarch._model.settings import BACKEND, MACHINE, PROFILE
from triarch._planning import profiles, resolve
from triarch._planning.cards import detect
from triarch._planning.resolve import split_profiles

FORMAT = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_settings(parser, PROFILE, BACKEND, MACHINE)
    parser.add_argument("--list", action="store_true", help="show what each profile means here")
    common.add_json(parser)
    parser.add_argument("command", nargs="*", metavar="-- CMD", help="the program to run")


def _show(known: profiles.Profiles, backend: str) -> None:
    for name, profile in known.by_name.items():
        settings = known.settings([name], backend, profiles.FILE)
        words = [*settings.flags, *(f"{k}={v}" for k, v in settings.variables.items())]
        lines = [profile.reason, profile.risk and f"Risk: {profile.risk}"]
        lines.append(f"On {backend}: {' '.join(words) or 'nothing'}")
        print("\n  ".join(map(printable, (name, *filter(None, lines)))))


def _show_as_json(known: profiles.Profiles, backend: str) -> None:
    """Prints one profile at a time: in a chain, each repeats the flags of all that it includes."""
    print(f'{{\n  "format": {FORMAT},\n  "backend": {json.dumps(backend)},\n  "profiles": {{')
    for number, (name, profile) in enumerate(known.by_name.items(), 1):
        flags, variables, _ = known.settings([name], backend, profiles.FILE)
        reasons = {"reason": profile.reason, "risk": profile.risk}
        described = json.dumps({**reasons, "flags": flags, "variables": variables})
        comma = "," if number < len(known.by_name) else ""
        print(f"    {json.dumps(name)}: {described}{comma}")
    print("  }\n}")


def _known() -> profiles.Profiles:
    """Returns the profiles. An untrusted project file is skipped, so the built-in ones work."""
    own_file = profiles.project_file(".")
    if refusal := profiles.distrust(own_file):
        print(refusal, file=sys.stderr)
        return profiles.Profiles()
    return profiles.Profiles(own_file)


def run(arguments: argparse.Namespace) -> int:
    request = common.request(arguments)
    named = resolve.named_backend(request)
    backend = named.backend.name if named else detect(common.machines(arguments)).backend
    known = _known()
    if arguments.list:
        # This finds any bad include before the first line is printed.
        known.settings(list(known.by_name), backend, profiles.FILE)
        (_show_as_json if arguments.json else _show)(known, backend)
        return 0
    chosen = request.get(PROFILE.name)
    if not chosen or not (arguments.command or arguments.json):
        raise TriarchError("run needs a profile and a command.", "Write --profile P -- CMD.")

    settings = known.settings(split_profiles(chosen.value), backend, chosen.origin)
    notes = profiles.idle_note(settings, backend)
    if settings.flags:
        notes.append(f"The flags of {chosen.value} apply only where it is built with them.")
    for name, value in settings.variables.items():
        if os.environ.setdefault(name, value) != value:
            notes.append(f"{name} stays at your {os.environ[name]}, and not {value}.")
    if arguments.json:
        variables = {name: os.environ[name] for name in settings.variables}
        answer = {"backend": backend, "variables": variables, "command": arguments.command}
        common.print_json({"format": FORMAT, **answer, "notes": notes})
        sys.stdout.flush()
        if not arguments.command:
            return 0
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # keeps stdout for the JSON alone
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
