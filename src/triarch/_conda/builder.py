"""Builds the conda recipe, and shows the progress.

This module runs rattler-build directly, as `conda build` does for a recipe.yaml. `conda build`
itself passes on too few options, and refuses a .condarc that has settings for conda-build.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from triarch._conda import log, programs
from triarch._conda.channel import Channel
from triarch._model.errors import TriarchError
from triarch._system.files import cannot_write

_COMPILING = re.compile(r"(\[[0-9]+/[0-9]+\]) Building")


def _follow(child: subprocess.Popen[str], path: Path) -> list[log.Entry]:
    start, entries, shown = time.monotonic(), [], {""}

    def show(text: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - start), 60)
        print(f"  {minutes:2}:{seconds:02}  {text}", file=sys.stderr, flush=True)

    with open(path, "w", encoding="utf-8") as file:
        for entry in map(log.parse, child.stdout or ()):
            entries.append(entry)
            if entry.step not in shown:  # The summary at the end names each package again.
                shown.add(entry.step)
                show(entry.step)
                print(f"\n==== {entry.step}", file=file)
            if compiling := _COMPILING.match(entry.text):
                show(f"  compiling {compiling[1]}")
            print(entry.text, file=file, flush=True)
    return entries


def _keep(backend: str, work: Path, path: Path, channel: Channel) -> str:
    """Saves the packages of a failed build, and returns a sentence that says where they are."""
    # The pattern also matches out/broken, where a package goes if it fails its test.
    made = list(work.glob("out/*/*.conda"))
    if not made:
        return ""
    try:
        return f"Its packages are kept, with its log, in {channel.keep_aside(backend, made, path)}."
    except OSError as error:
        return f"Its packages could not be kept: {error.strerror}."


def build(
    found: programs.Programs,
    checkout: Path,
    config: Mapping[str, Sequence[str]],
    environment: Mapping[str, str],
    channel: Channel,
    *,
    only_new: bool,
) -> list[str]:
    """Builds and tests packages in a temporary folder, then publishes them and returns their names.

    `config` has the variants' values. `only_new` skips the packages that the channel has.
    """
    backend = config["backend"][0]
    path = channel.folder / f"build-{backend}.log"
    # A package cannot be built in a path that has a space.
    parent = "/tmp" if re.search(r"\s", tempfile.gettempdir()) else None
    with tempfile.TemporaryDirectory(prefix="triarch-", dir=parent) as name:
        work = Path(name)
        (work / "variant.yaml").write_text(json.dumps(config))
        command = [found.rattler_build, "build", "--recipe", str(checkout / "recipe/recipe.yaml")]
        command += ["-m", str(work / "variant.yaml"), "--output-dir", str(work / "out")]
        command += ["-c", channel.folder.as_uri(), "-c", programs.conda_forge_url(found.conda)]
        command += ["--skip-existing", "all" if only_new else "none", "--package-format", "conda"]
        command += ["--log-style", "json", "--color", "never"]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TRIARCH_")}
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**inherited, **environment},
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        try:
            entries = _follow(child, path)
            status = child.wait()
        except OSError as error:
            raise cannot_write(str(path), error) from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        if status:
            raise TriarchError(
                f"the packages for {backend} could not be built, and nothing of it was added.",
                *log.cause(entries),
                f"The whole log is in {path}.",
                _keep(backend, work, path, channel),
            )
        try:
            return channel.publish(work / "out")
        except TriarchError as error:
            kept = _keep(backend, work, path, channel)
            raise TriarchError(error.what, *error.details, kept) from None
