"""A wheel in memory."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
import re
import zipfile
from pathlib import Path
from typing import NamedTuple


class Member(NamedTuple):
    content: bytes
    mode: int = 0o100644


class Wheel:
    """A wheel's files in memory. `members` leaves out RECORD, which `as_bytes` regenerates."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        with zipfile.ZipFile(path) as file:
            listed = [member for member in file.infolist() if not member.is_dir()]
            (record,) = (m for m in listed if re.fullmatch(r"[^/]+\.dist-info/RECORD", m.filename))
            self.members = {
                m.filename: Member(file.read(m), m.external_attr >> 16)
                for m in listed
                if m is not record
            }
        self.info = record.filename.partition("/")[0]
        self._time = record.date_time

    @property
    def project(self) -> str:
        return self.info.partition("-")[0]

    def set_local_version(self, label: str) -> None:
        old, new = self.info.removesuffix(".dist-info"), with_local_version(self.info, label)
        stem = new.removesuffix(".dist-info")
        self.members = {
            re.sub(rf"^{re.escape(old)}(?=\.(dist-info|data)/)", stem, name): member
            for name, member in self.members.items()
        }
        self.name, self.info = self.name.replace(old, stem, 1), new
        metadata = self.members[f"{new}/METADATA"].content
        self.members[f"{new}/METADATA"] = Member(metadata_for(new, metadata))

    def as_bytes(self) -> bytes:
        rows, record, result = io.StringIO(), f"{self.info}/RECORD", io.BytesIO()
        table = csv.writer(rows, lineterminator="\n")
        # The metadata comes last, as the format recommends.
        names = sorted(self.members, key=lambda name: name.startswith(self.info))
        members = {name: self.members[name] for name in names}
        for name, (content, _) in members.items():
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            table.writerow((name, f"sha256={digest.decode()}", len(content)))
        table.writerow((record, "", ""))
        members[record] = Member(rows.getvalue().encode())
        with zipfile.ZipFile(result, "w") as file:
            for name, (content, mode) in members.items():
                entry = zipfile.ZipInfo(name, self._time)
                entry.external_attr = mode << 16
                file.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return result.getvalue()


def with_local_version(info: str, label: str) -> str:
    """Adds `label` to a .dist-info folder's name, extending any local version already there."""
    stem = info.removesuffix(".dist-info")
    return f"{stem}{'.' if '+' in stem else '+'}{label}.dist-info"


def metadata_for(info: str, metadata: bytes) -> bytes:
    """Returns the METADATA text with the version from the .dist-info folder's name `info`."""
    version = info.removesuffix(".dist-info").partition("-")[2]
    return re.sub(rb"(?m)^Version: .*", f"Version: {version}".encode(), metadata, count=1)
