"""Keeps compiled code on disk, and serves it only while all that went into it is unchanged.

An entry is named by a digest of the job and the compiler. It holds a digest of its own content, a
line of JSON, and the code. The JSON has the state of each file that could change the result.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import warnings

from triarch._model.errors import TriarchError
from triarch._system.files import write_atomically
from triarch.rtc._hiprtc import Job, Result

FORMAT = 1
_SEARCH = re.compile(r"(?:-I|-isystem|-iquote|-idirafter|--include-directory=?)(.*)")
_ASKS = re.compile(r'__has_include(?:_next)?\s*\(\s*[<"]([^>"]+)')


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _content(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


def _header_state(path: str) -> str | None:
    content = _content(path)
    return None if content is None else _digest(content)


def _library_state(path: str) -> list[int] | None:
    """Returns a file's size and mtime, as libraries are too large to hash on every call."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def _search_path(options: list[str]) -> list[str]:
    found = zip(map(_SEARCH.fullmatch, options), [*options[1:], ""])
    folders = [option[1] or following for option, following in found if option]
    for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
        folders += filter(None, os.environ.get(variable, "").split(":"))
    return folders


def _watched_headers(job: Job, includes: list[str]) -> set[str]:
    """Returns the headers that were read, and the paths where a new file would be read instead."""
    folders = _search_path(job.options)
    inside = ((os.path.relpath(path, folder)) for path in includes for folder in folders)
    names = {name for name in inside if not name.startswith("..")}
    texts = [(_content(path) or b"").decode(errors="replace") for path in includes]
    names.update(_ASKS.findall("\n".join([job.source, *job.headers.values(), *texts])))
    places = {*folders, *map(os.path.dirname, includes)}
    return {*includes, *(os.path.join(place, name) for place in places for name in names)}


class Entry:
    def __init__(self, folder: str, job: Job, compiler: object) -> None:
        self._job = job
        key = json.dumps([FORMAT, job, compiler], sort_keys=True)
        self._path = os.path.join(folder, _digest(key.encode()))

    def read(self) -> Result | None:
        """Returns the cached result, or None if the entry is missing, damaged or stale."""
        digest, _, body = (_content(self._path) or b"").partition(b"\n")
        if digest != _digest(body).encode():
            return None
        line, _, code = body.partition(b"\n")
        facts = json.loads(line)
        for kind, state_of in (("headers", _header_state), ("libraries", _library_state)):
            if any(state_of(path) != state for path, state in facts[kind].items()):
                return None
        return Result(code, facts["symbols"], facts["log"])

    def write(self, result: Result) -> None:
        """Stores a result atomically, so writers may race. An unwritable cache only warns."""
        if result.includes is None:
            warnings.warn("hiprtc does not list its headers, so nothing is cached.", stacklevel=3)
            return
        headers = {
            path: _header_state(path) for path in _watched_headers(self._job, result.includes)
        }
        libraries = {path: _library_state(path) for path in result.libraries}
        # A header that changed during the compile may have been read before, so nothing is cached.
        for path, state in headers.items():
            changed = _library_state(path)
            if (changed and changed[1] >= result.started_ns) or (
                not state and path in result.includes
            ):
                return
        facts = {
            "symbols": result.symbols,
            "log": result.log,
            "headers": headers,
            "libraries": libraries,
        }
        body = json.dumps(facts).encode() + b"\n" + result.code
        try:
            os.makedirs(os.path.dirname(self._path), exist_ok=True)
            write_atomically(self._path, _digest(body).encode() + b"\n" + body)
        except (OSError, TriarchError) as error:
            warnings.warn(f"The compiled kernel is not cached: {error}", stacklevel=3)
