"""Runs Triarch and other programs as a user does."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
EMULATOR = ROOT / "tests/emulator/run"


def sample(name):
    return str(ROOT / "tests" / "machines" / f"{name}.json")


def run(*command, env=None, status=0, cwd=None):
    """Checks the exit status; "failure" is any but 0. `.text` is all output, on one line."""
    environment = {**os.environ, **{name: str(value) for name, value in (env or {}).items()}}
    done = subprocess.run(
        list(map(str, command)),
        env=environment,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    expected = done.returncode > 0 if status == "failure" else done.returncode == status
    assert expected, f"{command} gave {done.returncode}:\n{done.stdout}\n{done.stderr}"
    done.text = " ".join((done.stdout + done.stderr).split())
    return done


def installed(toolchain):
    """Its prefix, or nothing."""
    command = [ROOT / "tools/toolchain", "--installed", toolchain]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def triarch(*arguments, **options):
    done = run(sys.executable, "-m", "triarch", *arguments, **options)
    assert "Traceback" not in done.stderr
    return done


def triarch_json(*arguments, **options):
    return json.loads(triarch(*arguments, "--json", **options).stdout)


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def holds(path):
    """The architectures in a binary."""
    return triarch_json("inspect", path)["architectures"]
