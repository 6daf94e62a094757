"""Reading and writing users' files."""

from __future__ import annotations

import json
import os

from triarch._model.errors import TriarchError

MOST_MIB = 16  # of any JSON file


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


def parse_json(data: bytes | str, what: str, fix: str) -> object:
    """Bytes may be UTF-8, -16 or -32, with or without a byte order mark."""
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        # The fault may be a banner, or a label that a job launcher puts on each line.
        line = error.doc[max(error.pos - error.colno + 1, error.pos - 40) :][:80].splitlines()
        stray = f"Line {error.lineno} has: {line[0]}" if line and line[0].strip() else ""
        cause = f"It is cut short or is not JSON: {error}." if data.strip() else "It is empty."
        raise TriarchError(what, cause, stray, fix) from None
    except (ValueError, RecursionError) as error:
        raise TriarchError(what, f"It is cut short or is not JSON: {error}.", fix) from None


def read_json(path: str, kind: str, fix: str) -> object:
    return parse_json(read_bytes(path, kind, fix), f"cannot read the {kind} {path}.", fix)


def read_lines(path: str) -> list[str]:
    """Of a list that the build wrote."""
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read().splitlines()


def write_atomically(path: str, content: str | bytes) -> None:
    """Replaces a file whole or not at all, keeping its permissions and any link to it."""
    target = os.path.realpath(path)
    temporary = f"{target}.{os.urandom(6).hex()}.tmp"
    data = content if isinstance(content, bytes) else content.encode("utf-8", "surrogateescape")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a terminal
            with open(path, "wb") as stream:
                stream.write(data)
            return
        with open(temporary, "wb") as file:
            file.write(data)
        if os.path.exists(target):
            os.chmod(temporary, os.stat(target).st_mode)
        os.replace(temporary, target)
    except OSError as error:
        raise TriarchError(
            f"cannot write {path}.", f"{error.strerror}.", "Check the folder and its permissions."
        ) from None
    finally:
        if os.path.exists(temporary):
            os.unlink(temporary)
