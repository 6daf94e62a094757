"""Writes a toolkit into the user's cache, or into a folder that the user names."""

from __future__ import annotations

import compileall
import contextlib
import fcntl
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

from triarch._model.errors import TriarchError
from triarch._model.plan import Plan
from triarch._system import locations
from triarch._system.files import cannot_write, read_json, write_atomically, write_if_changed
from triarch._toolkit import contents

# The manifest lists the files that Triarch wrote, so that a later run replaces only those.
MANIFEST, FORMAT = "triarch-toolkit.json", 1
_ANOTHER_FOLDER = "Give --output a new or empty folder."


def _digest(made: contents.Contents, plan: Plan) -> str:
    """Returns a digest of the contents and of the compiler's mtime, which an upgrade changes."""
    digest = hashlib.sha256(repr((made.links, os.path.getmtime(plan.tools.compiler))).encode())
    for name, content in made.files.items():
        digest.update(f"{name} {len(content)} ".encode() + content)
    return digest.hexdigest()


def _manifest_in(root: Path) -> tuple[str, list[str]]:
    """Returns the digest of the toolkit that is there, and its paths."""
    if not (root / MANIFEST).exists():
        if any(root.iterdir()):
            raise TriarchError(f"{root} holds files that are not a toolkit's.", _ANOTHER_FOLDER)
        return "", []
    found = read_json(str(root / MANIFEST), "list of a toolkit's files", _ANOTHER_FOLDER)
    paths = found.get("paths") if isinstance(found, dict) else None
    if not isinstance(found, dict) or found.get("format") != FORMAT or not isinstance(paths, list):
        what = f"{root / MANIFEST} is damaged, or is from a later Triarch."
        raise TriarchError(what, _ANOTHER_FOLDER)
    inside = [path for path in map(str, paths) if not {"/", ".."} & set(Path(path).parts)]
    return str(found.get("digest")), inside


def _save_manifest(root: Path, digest: str, paths: list[str]) -> None:
    manifest = {"format": FORMAT, "digest": digest, "paths": sorted(set(paths))}
    write_atomically(str(root / MANIFEST), json.dumps(manifest, indent=0))


def _remove_stale(root: Path, old: list[str], made: contents.Contents) -> None:
    """Removes old entries, links first, so nothing in ROCm's folders is changed through a link."""
    for path in (root / name for name in old if (root / name).is_symlink()):
        if path.parent == path.parent.resolve():
            path.unlink()
    for path in (root / name for name in old if name not in made.files):
        if path.is_file() and path == path.resolve():
            path.unlink()
            with contextlib.suppress(OSError):
                os.removedirs(path.parent)


def _compile(root: Path, archive: str, arguments: list[str]) -> None:
    (root / archive).parent.mkdir(exist_ok=True)
    command = [str(root / "bin/nvcc"), "-lib", "-O2", "-Xcompiler=-fPIC", *arguments, "-o", archive]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("NVCC_")}
    if subprocess.call(command, cwd=root, stdout=sys.stderr, env=plain):
        what = f"cannot compile the toolkit's {archive}, for the reason above."
        raise TriarchError(what, "Check that ROCm's libraries are all of one version.")


def _fill(root: Path, plan: Plan) -> None:
    made, parts = contents.of(plan, str(root)), contents.compiled_parts(plan)
    digest, (digest_there, old) = _digest(made, plan), _manifest_in(root)
    paths = [*made.files, *made.links, *parts]
    if digest == digest_there and all(os.path.lexists(root / path) for path in paths):
        return
    print(f"Triarch: writing a CUDA toolkit for {' '.join(plan.names)} to {root}.", file=sys.stderr)
    _save_manifest(root, "", [*old, *paths])  # so that a run that is cut short can be repeated
    _remove_stale(root, old, made)
    made.files["bin/nvcc"] += f"# {digest}\n".encode()
    for name in (*made.files, *made.links):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
    for name, content in made.files.items():
        write_if_changed(str(root / name), content)
    for name, target in made.links.items():
        (root / name).symlink_to(target)
    nvcc = root / "bin/nvcc"
    nvcc.chmod(nvcc.stat().st_mode | 0o111)
    # ccache tells compilers apart by their size and time, which two toolkits could share.
    os.utime(nvcc, (10**9 + int(digest[:7], 16),) * 2)
    # The bytecode is compiled now, as other users of the toolkit may not be able to write it.
    compileall.compile_dir(root / "libexec", quiet=2, force=True)
    for archive, arguments in parts.items():
        _compile(root, archive, arguments)
    _save_manifest(root, digest, paths)


def write(plan: Plan, output: str | None) -> str:
    """Writes the toolkit and returns its folder. Each plan's folder in the cache never changes."""
    if output is None:
        digest = _digest(contents.of(plan, ""), plan)
        output = os.path.join(locations.cache_dir(), "cuda-toolkits", digest[:16])
    root = Path(output).resolve()
    if os.pathsep in str(root):
        what = f"PATH cannot hold {root}, which has a '{os.pathsep}'."
        raise TriarchError(what, "Name another folder with --output.")
    try:
        root.mkdir(parents=True, exist_ok=True)
        lock = os.open(root, os.O_RDONLY)
        try:
            with contextlib.suppress(OSError):  # some network file systems have no locks
                fcntl.flock(lock, fcntl.LOCK_EX)
            _fill(root, plan)
        finally:
            os.close(lock)
    except OSError as error:
        raise cannot_write(error.filename or str(root), error) from None
    return str(root)
