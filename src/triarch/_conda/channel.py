"""A local conda channel that stays usable whatever happens to a build."""

from __future__ import annotations

import contextlib
import fcntl
import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from triarch._model.errors import TriarchError
from triarch._system import process
from triarch._system.files import write_atomically

_SECONDS = 1800


def _packages(folder: Path) -> list[Path]:
    return sorted([*folder.glob("*/*.conda"), *folder.glob("*/*.tar.bz2")])


class Channel:
    def __init__(self, folder: Path, conda: str) -> None:
        self.folder, self._conda = folder.resolve(), conda

    def has(self, pattern: str) -> bool:
        return any(self.folder.glob(f"*/{pattern}.conda"))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock = open(self.folder / ".triarch.lock", "w")  # noqa: SIM115
        except OSError as error:
            raise TriarchError(
                f"cannot write to {self.folder}: {error.strerror}.", "Give another --output."
            ) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                busy = f"another build is writing to {self.folder}."
                raise TriarchError(busy, "Wait for it, or give another --output.") from None
            except OSError:
                pass  # Lustre and some NFS mounts have no locks
            yield

    def keep_aside(self, backend: str, packages: list[Path], log: Path) -> Path:
        """Copies a failed build into a new folder, which lies too deep for any index to list it."""
        folders = (self.folder / "failed" / f"{backend}-{n}" for n in itertools.count(1))
        folder = next(folder for folder in folders if not folder.exists())
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
            whole = Path(staging, folder.name)
            whole.mkdir()
            for path in (*packages, log):
                shutil.copyfile(path, whole / path.name)
            whole.rename(folder)
        return folder

    def publish(self, built: Path | None = None) -> list[str]:
        """Adds the packages of the channel `built`, and returns their names.

        The index is made in a temporary folder. Each file is written atomically, and the packages
        go in before the index that lists them.
        """
        new = _packages(built) if built else []
        with tempfile.TemporaryDirectory(prefix="triarch-index-") as name:
            staging = Path(name)
            (staging / "noarch").mkdir()
            for package in {p.name: p for p in (*_packages(self.folder), *new)}.values():
                (staging / package.parent.name).mkdir(exist_ok=True)
                os.symlink(package, staging / package.parent.name / package.name)
            indexed = process.run([self._conda, "index", name], _SECONDS)
            if indexed.failure:
                raise TriarchError(
                    f"cannot index {self.folder}: {indexed.complaint()}",
                    "It is as it was. Install conda-index beside conda.",
                )
            for path in (*new, *sorted(staging.glob("*/repodata.json"))):
                (self.folder / path.parent.name).mkdir(exist_ok=True)
                write_atomically(str(self.folder / path.parent.name / path.name), path.read_bytes())
        # conda would prefer these files, left by an earlier `conda index`, to the new index.
        for stale in ("repodata.json.*", "current_repodata.json*"):
            for path in self.folder.glob(f"*/{stale}"):
                path.unlink()
        return [package.name for package in new]
