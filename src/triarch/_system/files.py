"""Reading and writing users' files."""

from __future__ import annotations

import json
import os

from triarch._model.errors import TriarchError


def read_json(path: str, kind: str, fix: str, limit_mib: int = 16) -> object:
    """The JSON in a file, which may be UTF-8, -16 or -32, with or without a byte order mark."""
    what = f"cannot read the {kind} {path}."
    try:
        with open(path, "rb") as file:
            data = file.read((limit_mib << 20) + 1)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise TriarchError(what, f"{cause}.", fix) from None
    if len(data) > limit_mib << 20:
        raise TriarchError(what, f"It is larger than the limit of {limit_mib} MiB.", fix)
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        cause = f"It is cut short or is not JSON: {error}." if data.strip() else "It is empty."
        raise TriarchError(what, cause, fix) from None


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
