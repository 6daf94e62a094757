"""What a project declares about its kernels' grids, and the file that stores it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from triarch._grids.names import canonical, instance_name, source_name
from triarch._model.errors import TriarchError, suggestion
from triarch._system.files import read_json

FORMAT = 1
UNIFORM, NONUNIFORM = "uniform", "nonuniform"
_LISTED = 12


def _spellings(symbol: str) -> list[str]:
    """Returns the names by which a symbol can be declared, the most specific first."""
    return [canonical(name) for name in (symbol, instance_name(symbol), source_name(symbol))]


@dataclass(frozen=True)
class Declaration:
    default: str | None = None  # None leaves undeclared kernels to the compiler
    uniform: tuple[str, ...] = ()
    nonuniform: tuple[str, ...] = ()

    @cached_property
    def _kinds(self) -> dict[str, str]:
        pairs = ((UNIFORM, self.uniform), (NONUNIFORM, self.nonuniform))
        return {canonical(name): kind for kind, names in pairs for name in names}

    def kind_of_name(self, name: str) -> str | None:
        """Returns the kind declared for a symbol or name. An instance overrides its template."""
        return next(filter(None, map(self._kinds.get, _spellings(name))), None)

    def kind_of(self, symbol: str) -> str | None:
        return self.kind_of_name(symbol) or self.default

    def require_known(self, symbols: Iterable[str], where: str) -> None:
        """Raises TriarchError for the names that match none of the kernels."""
        symbols = set(symbols)
        spelt = {name for symbol in symbols for name in _spellings(symbol)}
        unknown = [name for name in self.uniform + self.nonuniform if canonical(name) not in spelt]
        if not unknown:
            return
        known = sorted({source_name(symbol) for symbol in symbols})
        hints = []
        for name in unknown[:_LISTED]:
            last = name.partition("<")[0].rpartition("::")[2]
            elsewhere = [other for other in known if other.rpartition("::")[2] == last]
            hint = f"Did you mean {' or '.join(elsewhere)}?" if elsewhere else ""
            hints.append(f"{name} matches none. {hint or suggestion(name, known)}".strip())
        hints += [f"Nor do {len(unknown) - _LISTED} more."] if len(unknown) > _LISTED else []
        listed = ", ".join(known[:_LISTED]) + (", ..." if len(known) > _LISTED else "")
        raise TriarchError(
            f"a grid is declared for a kernel that {where} does not have.",
            *hints,
            f"Its kernels are {listed}." if known else "It has no kernels.",
            "Name a kernel with its namespaces. A template needs an instance in these sources.",
        )

    def as_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


def load(path: str) -> Declaration:
    what = f"cannot read the grids {path}."
    fix = "Give the file from `triarch grids record --json`, or a target's in the build tree."
    document = read_json(path, "grids", fix)
    if not isinstance(document, dict) or not {"format", UNIFORM, NONUNIFORM} <= document.keys():
        raise TriarchError(what, "It lacks one of the keys format, uniform and nonuniform.", fix)
    if document["format"] != FORMAT:
        problem = f"It has the format {document['format']!r}, and this Triarch reads {FORMAT}."
        raise TriarchError(what, problem, "Use a newer Triarch, or mend the file.")
    lists = document[UNIFORM], document[NONUNIFORM]
    if document.get("default") not in (None, UNIFORM, NONUNIFORM) or not all(
        isinstance(names, list) and all(isinstance(name, str) for name in names) for names in lists
    ):
        problem = "uniform and nonuniform must list names, and default be one of those two or null."
        raise TriarchError(what, problem, fix)
    return Declaration(document.get("default"), *map(tuple, lists))
