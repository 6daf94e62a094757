"""Defers the device link that CMake writes for CUDA, until the host link's inputs are known.

CMake gives the device link only some forms of input, and nvlink reads fewer still. So the command
is saved in place of its object, and the host link runs it with the inputs that the linker finds.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path

from triarch._linking import response_files
from triarch._linking.inputs import Inputs
from triarch._system.files import write_atomically

_OBJECT = "cmake_device_link.o"


def is_its_object(word: str) -> bool:
    return os.path.basename(word) == _OBJECT


def _expanded(command: list[str]) -> Iterator[str]:
    rest = iter(command)
    for word in rest:
        yield from response_files.read(next(rest)) if word == "--options-file" else [word]


def put_off(command: list[str]) -> bool:
    """Saves the command if it is CMake's device link, and says whether it was."""
    if "-o" not in command[:-1] or not is_its_object(command[command.index("-o") + 1]):
        return False
    words = list(_expanded(command))  # Ninja deletes a response file once its command is done
    at = words.index("-o")
    write_atomically(words[at + 1], json.dumps([*words[:at], *words[at + 2 :]]))
    return True


def without_inputs(path: str, host: list[str], inputs: Inputs) -> list[str]:
    """Returns the saved command, without its output and the inputs that the host link has too."""
    libraries = {word for word in host if word.startswith("-l")}
    return [
        word
        for word in json.loads(Path(path).read_bytes())
        if word not in libraries and os.path.realpath(word) not in inputs.files
    ]
