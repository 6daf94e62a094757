"""Copies modules into another package, which then needs no Triarch installed."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

_ROOT = Path(__file__).parents[1]


def _file_of(module: str) -> Path | None:
    path = _ROOT.joinpath(*module.split(".")[1:])
    return next((p for p in (path / "__init__.py", path.with_suffix(".py")) if p.is_file()), None)


def _imported_by(node: ast.AST) -> Iterator[Path]:
    """Yields the files of Triarch's that the code imports when it runs."""
    if isinstance(node, ast.ImportFrom) and re.match(r"triarch\b", node.module or ""):
        for name in node.names:
            found = _file_of(f"{node.module}.{name.name}") or _file_of(node.module or "")
            yield from filter(None, [found])
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imported_by(child)


def copy_as(package: str, *modules: str) -> dict[str, bytes]:
    """Returns the modules with all that they import, each file by its path in site-packages.

    The `__init__.py` of a package is left empty unless something is imported from it. A backend's
    `__init__.py` imports the whole backend, of which detection needs only a small part.
    """
    waiting, files = list(filter(None, map(_file_of, modules))), {}
    while waiting:
        if (path := waiting.pop()) not in files:
            files[path] = path.read_bytes()
            waiting += _imported_by(ast.parse(files[path]))
    for folder in {parent for path in files for parent in path.relative_to(_ROOT).parents}:
        files.setdefault(_ROOT / folder / "__init__.py", b"")
        files.update((table, table.read_bytes()) for table in (_ROOT / folder).glob("cards.tsv"))
    return {
        f"{package}/{path.relative_to(_ROOT).as_posix()}": re.sub(
            rb"(?m)^( *from )triarch\b", rb"\1" + package.encode(), files[path]
        )
        for path in sorted(files)
    }
