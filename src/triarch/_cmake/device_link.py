"""Runs a link command, with the relocatable device code of its inputs linked first.

cmake/detail/separable.cmake puts this before the commands of the targets that need it.
"""

from __future__ import annotations

import functools
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import archive, elf
from triarch._model.backend import DeviceLinker
from triarch._model.errors import TriarchError
from triarch._model.image import DamagedError, Region

# It names a file of three lines: the backend, the device compiler's command, and a folder for PATH.
_SETTINGS = "--triarch-device-link="
_LINKED_BY_CMAKE = "cmake_device_link.o"


def _expanded(words: Iterable[str]) -> Iterator[str]:
    for word in words:
        if word.startswith("@") and os.path.isfile(word[1:]):
            yield from _expanded(shlex.split(os.fsdecode(Path(word[1:]).read_bytes())))
        else:
            yield word


def _response_file(words: Iterable[str], path: Path) -> str:
    escaped = (re.sub(r"""([\s\\'"])""", r"\\\1", word) for word in words)
    path.write_bytes(os.fsencode("\n".join(escaped)))
    return f"@{path}"


def _relocatable(linker: DeviceLinker, words: list[str], folder: Path) -> dict[str, frozenset[str]]:
    """All of a library's objects count: the host needs none that has only device functions."""
    found = {}
    inputs = (word for word in words if word.endswith((".o", ".a")) and os.path.isfile(word))
    for path in dict.fromkeys(map(os.path.realpath, inputs)):
        with open(path, "rb") as opened:
            file = Region.of(opened)
            try:
                if file.read(0, 4) == elf.MAGIC and (targets := linker.targets(file)):
                    found[path] = targets
                elif file.read(0, len(archive.MAGIC)) == archive.MAGIC:
                    for member in archive.objects(file):
                        if targets := linker.targets(member):
                            copy = folder / f"{Path(path).name}.{len(found)}.o"
                            copy.write_bytes(member.read())
                            found[str(copy)] = targets
            except DamagedError as error:
                raise TriarchError(f"cannot link {path}: {error}.", "Build it again.") from None
    return found


def _divide(own_options: tuple[str, ...], words: list[str]) -> tuple[list[str], list[str]]:
    """The words for the host's link, and the project's options for the device's."""
    host: list[str] = []
    device: list[str] = []
    rest = iter(words)
    for word in rest:
        if word.startswith(own_options):
            device += [word, next(rest)] if word.startswith("-X") else [word]
        elif not word.startswith(_SETTINGS):
            host.append(word)
    return host, device


def _relay(said: bytes) -> None:
    """icpx only warns of a missing function, and the kernel then fails when it is launched."""
    sys.stderr.buffer.write(said)
    sys.stderr.flush()
    if re.search(rb"Undefined (function|reference)|lld: error: undefined (\w+ )?symbol", said):
        raise TriarchError(
            "device code uses a function or variable that no SEPARABLE object here defines.",
            "Give SEPARABLE to the library that holds it, and link that as a static library.",
        )


def _run(device: list[str], folder: Path, tools: str) -> bytes:
    environment = {**os.environ, "PATH": os.pathsep.join(filter(None, [os.getenv("PATH"), tools]))}
    output = folder / "linked"
    rest = _response_file([*device[1:], "-o", str(output)], folder / "device.rsp")
    done = subprocess.run([device[0], rest], env=environment, stderr=subprocess.PIPE)
    _relay(done.stderr)
    if done.returncode:
        raise TriarchError(f"{device[0]} could not link the device code, for the reason above.")
    return output.read_bytes()


def _link(command: list[str], folder: Path) -> int:
    words = list(_expanded(command))
    settings = [word.removeprefix(_SETTINGS) for word in words if word.startswith(_SETTINGS)]
    if not settings:  # another of the rule's commands, such as CMake's own device link
        done = subprocess.run(command, stderr=subprocess.PIPE, close_fds=False)
        _relay(done.stderr)
        return done.returncode
    name, compiler, tools = os.fsdecode(Path(settings[0]).read_bytes()).split("\n")[:3]
    backend = GPU_BACKENDS[name]
    linker = backend.device_linker
    host, options = _divide(linker.OWN_OPTIONS if linker else (), words)

    code = b""
    if linker and (objects := _relocatable(linker, host, folder)):
        run = functools.partial(_run, folder=folder, tools=tools)
        code = linker.link(run, [*shlex.split(compiler), *options], objects)
        host += linker.HOST_OPTIONS
    for path in [word for word in host if os.path.basename(word) == _LINKED_BY_CMAKE]:
        code = Path(path).read_bytes()
        host.remove(path)

    # Before the libraries, which it needs, and after any launcher and the compiler's name.
    at = host.index("-o")
    if code:
        # A static library may go into both a program and a shared library that it loads. Each has
        # linked that code for itself, and must not take the other's.
        (folder / "device_code.o").write_bytes(elf.with_hidden(code, backend.device_link_symbols))
        host.insert(at, str(folder / "device_code.o"))
    if any(word.startswith("@") for word in command):
        host[at:] = [_response_file(host[at:], folder / "host.rsp")]
    return subprocess.call(host, close_fds=False)


def main(*command: str) -> int:
    try:
        with tempfile.TemporaryDirectory(prefix="triarch-") as folder:
            return _link(list(command), Path(folder))
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 1
