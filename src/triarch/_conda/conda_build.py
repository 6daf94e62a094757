"""Runs conda-build on the recipe, and tells how far it is."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from triarch._conda import conda_triarch, failure
from triarch._conda.channel import Channel
from triarch._conda.variants import as_config
from triarch._model.errors import TriarchError
from triarch._model.package import Variant
from triarch._system import process
from triarch._system.files import cannot_write

_STAGES = re.compile(r"Packaging ([\w-]+)$|TEST START: (?:.*/)?(\S+)|(\[[0-9]+/[0-9]+\]) Building")


def find_conda() -> str:
    """The conda that has conda-build beside it."""
    beside = os.path.dirname(os.environ.get("CONDA_EXE", ""))
    found = shutil.which("conda-build") or (beside and shutil.which("conda-build", path=beside))
    conda = found and shutil.which("conda", path=os.path.dirname(os.path.realpath(found)))
    if not conda:
        raise TriarchError(
            "found no conda-build.",
            "Install it in conda's base, or put $(tools/toolchain conda)/bin on PATH.",
        )
    return conda


def conda_forge_has(spec: str) -> bool:
    command = [find_conda(), "search", "--json", "--override-channels", "-c", "conda-forge", spec]
    answer = process.run(command, 600)
    if answer.failure and "PackagesNotFound" not in answer.output:
        raise TriarchError(f"cannot ask conda-forge for {spec}.", answer.complaint())
    return not answer.failure


def _follow(child: subprocess.Popen[str], log: Path) -> None:
    start = time.monotonic()
    with open(log, "w", encoding="utf-8") as file:
        for line in child.stdout or ():
            print(line, end="", file=file, flush=True)
            if stage := _STAGES.match(line):
                verb = ("packaging", "testing", "compiling")[(stage.lastindex or 1) - 1]
                minutes, seconds = divmod(int(time.monotonic() - start), 60)
                what = stage[stage.lastindex or 1]
                print(f"  {minutes:2}:{seconds:02}  {verb} {what}", file=sys.stderr, flush=True)


def _keep(backend: str, work: Path, log: Path, channel: Channel) -> str:
    """Saves the packages of a build that adds nothing, and returns a sentence on where they are."""
    # conda-build moves a package that fails its test to the folder broken.
    made = [*work.glob("root/broken/*.conda"), *work.glob("out/*/*.conda")]
    if not made:
        return ""
    try:
        return f"Its packages are kept, with its log, in {channel.keep_aside(backend, made, log)}."
    except OSError as error:
        return f"Its packages could not be kept: {error.strerror}."


def _configuration(folder: Path) -> str:
    """Returns a value for CONDARC that adds one setting to the user's own.

    By default conda-build relays a script's stdout through a thread, and its stderr directly. The
    log would then show a command's output after the trace of a later one, as the cause of that
    one's failure.
    """
    folder.mkdir()
    own = Path(os.path.expanduser(os.environ.get("CONDARC") or os.devnull))
    if own.is_dir():
        shutil.copytree(own, folder, dirs_exist_ok=True)
    elif own.is_file():
        shutil.copyfile(own, folder / "user.yaml")
    setting = {"conda_build": {"no_rewrite_stdout_env": "true"}}
    (folder / "zz-triarch.yaml").write_text(json.dumps(setting))  # the last by name wins
    return str(folder)


def build(conda: str, checkout: Path, variant: Variant, channel: Channel) -> list[str]:
    """Builds and tests in a folder of its own, and only then adds to the channel."""
    backend = variant.keys["backend"]
    log = channel.folder / f"build-{backend}.log"
    # conda-build cannot work in a path that has a space.
    parent = "/tmp" if re.search(r"\s", tempfile.gettempdir()) else None
    with tempfile.TemporaryDirectory(prefix="triarch-", dir=parent) as name:
        work = Path(name)
        # The tests of `triarch` need its virtual package, whether or not this conda has the plugin.
        conda_triarch.install(work / "plugin")
        (work / "variant.yaml").write_text(json.dumps(as_config(variant)))
        command = [conda, "build", str(checkout / "recipe"), "-m", str(work / "variant.yaml")]
        command += ["--croot", str(work / "root"), "--output-folder", str(work / "out")]
        command += ["--override-channels", "-c", channel.folder.as_uri(), "-c", "conda-forge"]
        command += ["--no-anaconda-upload", "--error-overlinking", "--package-format", "conda"]
        environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith("TRIARCH_")},
            **variant.environment,
            "CONDARC": _configuration(work / "condarc.d"),
            "PYTHONPATH": str(work / "plugin"),
            "PYTHONUNBUFFERED": "1",
        }
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        try:
            _follow(child, log)
            status = child.wait()
        except OSError as error:
            raise cannot_write(str(log), error) from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        if status:
            raise TriarchError(
                f"conda-build failed for {backend}, and nothing of it was added.",
                *failure.cause(log.read_text(encoding="utf-8")),
                f"All that it said is in {log}.",
                _keep(backend, work, log, channel),
            )
        try:
            return channel.publish(work / "out")
        except TriarchError as error:
            kept = _keep(backend, work, log, channel)
            raise TriarchError(error.what, *error.details, kept) from None
