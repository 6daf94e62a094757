"""Runs a link command, with the relocatable device code of its inputs linked first.

decisions/separable.py makes this the link launcher of the targets that need it.
"""

from __future__ import annotations

import functools
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import elf
from triarch._linking import cmakes_own, device_objects, inputs, response_files
from triarch._model.backend import GpuBackend
from triarch._model.errors import TriarchError

# This link option names a file of three lines: the backend, the device compiler's command, and a
# folder to add to PATH.
_SETTINGS = "--triarch-device-link="


class _Settings(NamedTuple):
    backend: GpuBackend
    compiler: list[str]
    tool_folder: str


class _Word(NamedTuple):
    text: str
    in_response_file: bool


def _read_settings(path: str) -> _Settings:
    try:
        name, compiler, tools = os.fsdecode(Path(path).read_bytes()).split("\n")[:3]
        return _Settings(GPU_BACKENDS[name], shlex.split(compiler), tools)
    except (OSError, ValueError, KeyError) as error:
        raise TriarchError(
            f"cannot read {path}, which the link option {_SETTINGS[:-1]} names: {error}.",
            "Configure the build tree again, which writes that file.",
        ) from None


def _divide(own_options: tuple[str, ...], words: list[_Word]) -> tuple[list[_Word], list[str]]:
    """Splits a command into the host link's words and the project's options for the device link."""
    host: list[_Word] = []
    device: list[str] = []
    rest = iter(words)
    for word in rest:
        if word.text.startswith(own_options):
            device += [word.text, next(rest).text] if word.text.startswith("-X") else [word.text]
        else:
            host.append(word)
    return host, device


def _relay(said: bytes) -> None:
    """Prints the device linker's messages, and fails if they report an undefined symbol.

    icpx only warns of a missing function, and the kernel then fails when it is launched.
    """
    sys.stderr.buffer.write(said)
    sys.stderr.flush()
    if re.search(rb"Undefined (function|reference)|lld: error: undefined (\w+ )?symbol", said):
        raise TriarchError(
            "device code uses a function or variable that no SEPARABLE object here defines.",
            "Give SEPARABLE to the library that holds it, and link that as a static library.",
        )


def _run(device: list[str], folder: Path, tools: str) -> bytes:
    environment = {**os.environ, "PATH": os.pathsep.join(filter(None, [os.getenv("PATH"), tools]))}
    output = folder / "linked.o"
    done = subprocess.run([*device, "-o", str(output)], env=environment, stderr=subprocess.PIPE)
    _relay(done.stderr)
    if done.returncode:
        raise TriarchError(f"{device[0]} could not link the device code, for the reason above.")
    return output.read_bytes()


def _run_with_response_file(device: list[str], folder: Path, tools: str) -> bytes:
    return _run([device[0], response_files.write(device[1:], folder / "device.rsp")], folder, tools)


def _compilers_place(words: list[str]) -> int:
    """Returns the compiler's index: it is the last program in `words`, after any launchers."""
    is_library = re.compile(r"\.so(\.|$)").search
    places = [i for i, word in enumerate(words) if shutil.which(word) and not is_library(word)]
    return max(places, default=0)


def _packed(words: list[_Word], folder: Path) -> Iterator[str]:
    """Yields the words, with those from a response file in a new one, as they may be too long."""
    runs = itertools.groupby(words, key=lambda word: word.in_response_file)
    for number, (in_response_file, run) in enumerate(runs):
        texts = [word.text for word in run]
        if in_response_file:
            texts = [response_files.write(texts, folder / f"host{number}.rsp")]
        yield from texts


def _link(words: list[_Word], settings: _Settings, folder: Path) -> int:
    backend, linker = settings.backend, settings.backend.device_linker
    host, options = _divide(linker.OWN_OPTIONS if linker else (), words)
    texts = [word.text for word in host]
    # The device code's object must come before the libraries that it needs. CMake puts its own
    # device-link object and the link options there, so the object takes the place of one of them.
    place = next(i for i, text in enumerate(texts) if text.startswith(_SETTINGS))
    compiler = _compilers_place(texts[:place])
    saved = [i for i, text in enumerate(texts) if cmakes_own.is_its_object(text)]
    ours = {place, *saved}
    arguments = [text for i, text in enumerate(texts) if i > compiler and i not in ours]
    found = inputs.find(texts[compiler], arguments)

    code, more = b"", []
    if saved:
        place = saved[0]
        device = cmakes_own.without_inputs(texts[place], arguments, found)
        device += device_objects.for_nvlink(backend, found.code, folder)
        code = _run(device, folder, settings.tool_folder)
    elif linker and (objects := device_objects.relocatable(linker, found.code, folder)):
        run = functools.partial(_run_with_response_file, folder=folder, tools=settings.tool_folder)
        code = linker.link(run, [*settings.compiler, *options], objects)
        more = list(linker.HOST_OPTIONS)
    if code:
        # A static library may go into both a program and a shared library that it loads. Each links
        # that device code for itself, so the symbols are hidden from the other.
        (folder / "device_code.o").write_bytes(elf.with_hidden(code, backend.device_link_symbols))
        host[place] = host[place]._replace(text=str(folder / "device_code.o"))
        ours.remove(place)
    host = [word for i, word in enumerate(host) if i not in ours]
    return subprocess.call([*_packed(host, folder), *more], close_fds=False)


def _launch(command: list[str]) -> int:
    words = [
        _Word(text, text != word) for word in command for text in response_files.expand([word])
    ]
    named = [word.text.removeprefix(_SETTINGS) for word in words if word.text.startswith(_SETTINGS)]
    if not named:  # the launcher also wraps the link rule's other commands
        return 0 if cmakes_own.put_off(command) else subprocess.call(command, close_fds=False)
    with tempfile.TemporaryDirectory(prefix="triarch-") as folder:
        return _link(words, _read_settings(named[0]), Path(folder))


def main(*command: str) -> int:
    try:
        return _launch(list(command))
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 1
