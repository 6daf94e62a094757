"""Writes a build's plan into its wheel, with what checks it on import."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import json
import re
import zipfile
from pathlib import Path
from typing import Any

from triarch import __version__
from triarch._backends import GPU_BACKENDS
from triarch._system.vendoring import detection_as

FORMAT = 1
_EXTENSION = re.compile(r"([\w/]+)(\.(cpython-[\w-]+|abi3t?))?\.so")


def _watched(names: list[str]) -> list[str]:
    """The extension modules. A wheel with none loads its libraries itself, from any package."""
    found = filter(None, map(_EXTENSION.fullmatch, names))
    extensions = [m[1] for m in found if m[2] or not m[1].rpartition("/")[2].startswith("lib")]
    tops = {name.partition("/")[0].removesuffix(".py") for name in names}
    return sorted(name.replace("/", ".") for name in extensions or filter(str.isidentifier, tops))


def _additions(info: str, names: list[str], plan: dict[str, Any], check: str) -> dict[str, bytes]:
    project = info.partition("-")[0]
    record = json.dumps({**plan, "format": FORMAT, "triarch": __version__}, indent=2).encode()
    files = {f"{info}/triarch.json": record}
    if plan["backend"] not in GPU_BACKENDS or check == "off":
        return files
    package = "_triarch_" + re.sub(r"\W", "_", project.lower())
    parts = ("_inspect/__init__.py", "_inspect/compatibility.py")
    files.update(detection_as(package, *parts, "_wheel/__init__.py", "_wheel/import_check.py"))
    files[f"{package}/__init__.py"] = Path(__file__).with_name("import_hook.py").read_bytes()
    files[f"{package}/triarch.json"] = record
    arguments = f"{project!a}, {_watched(names)!a}, {check!a}"
    files[f"{package}.pth"] = f"import {package}; {package}.watch({arguments})\n".encode()
    return files


def stamp(built: Path, plan: dict[str, Any], check: str) -> bytes:
    """The wheel with its additions. `check` is "error", "warn" or "off"."""
    result = io.BytesIO()
    with zipfile.ZipFile(built) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        (listing,) = (
            i for i in old.infolist() if re.fullmatch(r"[^/]+\.dist-info/RECORD", i.filename)
        )
        for member in old.infolist():
            if member is not listing:
                new.writestr(member, old.read(member))
        rows = io.StringIO()
        info = listing.filename.partition("/")[0]
        for name, content in _additions(info, old.namelist(), plan, check).items():
            member = zipfile.ZipInfo(name, listing.date_time)
            member.external_attr = 0o100644 << 16
            new.writestr(member, content, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            csv.writer(rows, lineterminator="\n").writerow(
                (name, f"sha256={digest.decode()}", len(content))
            )
        new.writestr(listing, rows.getvalue().encode() + old.read(listing))
    return result.getvalue()
