"""Reading and writing users' files."""

from __future__ import annotations

import errno
import json
import os
from collections import Counter

from triarch._model.errors import TriarchError

MOST_MIB = 16  # the size limit of any JSON file
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_FIXES = {
    errno.ENOSPC: "Free some space, or write to another disk. Temporary files go to TMPDIR.",
    errno.EDQUOT: "Free some of your quota, or write to another disk.",
    errno.EFBIG: "Raise the limit of `ulimit -f`.",
    errno.EBADF: "Send it to a file, or to /dev/null.",
}


def read_bytes(path: str, kind: str, fix: str) -> bytes:
    what = f"cannot read the {kind} {path}."
    try:
        with open(path, "rb") as file:
            data = file.read((MOST_MIB << 20) + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise TriarchError(what, f"{cause}.", fix) from None
    if len(data) > MOST_MIB << 20:
        raise TriarchError(what, f"It is larger than the limit of {MOST_MIB} MiB.", fix)
    return data


def _place_of(wanted: object, document: object) -> str:
    """Returns the path to an object in a document, as in configurePresets[2].environment."""
    waiting = [(document, "")]
    while waiting[-1][0] is not wanted:
        value, place = waiting.pop()
        if isinstance(value, dict):
            waiting += ((item, f"{place}.{key}") for key, item in value.items())
        elif isinstance(value, list):
            waiting += ((item, f"{place}[{index}]") for index, item in enumerate(value))
    return waiting[-1][1].removeprefix(".")


def parse_json(data: bytes | str, what: str, fix: str) -> object:
    """Parses JSON, and refuses a key that an object has twice, as one value would be lost.

    Bytes may be UTF-8, -16 or -32, with or without a byte order mark.
    """
    repeated: list[tuple[str, object]] = []

    def as_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found = dict(pairs)
        if len(found) < len(pairs):
            repeated.append((Counter(key for key, _ in pairs).most_common(1)[0][0], found))
        return found

    try:
        document = json.loads(data, object_pairs_hook=as_object)
    except json.JSONDecodeError as error:
        # The fault may be a banner, or a label that a job launcher puts on each line.
        line = error.doc[max(error.pos - error.colno + 1, error.pos - 40) :][:80].splitlines()
        stray = f"Line {error.lineno} has: {line[0]}" if line and line[0].strip() else ""
        cause = f"It is cut short or is not JSON: {error}." if data.strip() else "It is empty."
        raise TriarchError(what, cause, stray, fix) from None
    except (ValueError, RecursionError) as error:
        raise TriarchError(what, f"It is cut short or is not JSON: {error}.", fix) from None
    if repeated:
        # The last duplicate is reported, as an earlier one may lie in a value that was dropped.
        key, holder = repeated[-1]
        place = _place_of(holder, document) or "the outermost object"
        cause = f'The key "{key}" comes more than once in {place}, so a value would be lost.'
        raise TriarchError(what, cause, "Join them into one, or rename one.", fix)
    return document


def read_json(path: str, kind: str, fix: str) -> object:
    return parse_json(read_bytes(path, kind, fix), f"cannot read the {kind} {path}.", fix)


def read_lines(path: str) -> list[str]:
    """Returns the lines of a file that CMake wrote."""
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read().splitlines()


def fix_for(error: OSError) -> str:
    """Returns what a user can do about a failure to open or write a file."""
    return _FIXES.get(error.errno or 0, "Check the folder and its permissions.")


def cannot_write(name: str, error: OSError) -> TriarchError:
    return TriarchError(f"cannot write {name}.", f"{error.strerror}.", fix_for(error))


def write_atomically(path: str, content: str | bytes) -> None:
    """Replaces a file whole or not at all, keeping its permissions and any link to it."""
    target = os.path.realpath(path)
    temporary = f"{target}.{os.urandom(6).hex()}.tmp"
    data = content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape")
    try:
        # A pipe or a terminal cannot be replaced, and a log that /dev/stdout leads to must not be.
        if path.startswith(_OPEN_STREAMS) or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "ab") as stream:
                stream.write(data)
            return
        with open(temporary, "wb") as file:
            file.write(data)
        if os.path.exists(target):
            os.chmod(temporary, os.stat(target).st_mode)
        os.replace(temporary, target)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        if os.path.exists(temporary):
            os.unlink(temporary)


def write_if_changed(path: str, content: str | bytes) -> None:
    """Writes the file unless it has this content, so that its time stamp causes no rebuild."""
    if os.path.exists(path):
        with open(path, "rb") as file:
            if file.read() == os.fsencode(content):
                return
    write_atomically(path, content)
