"""Triarch's kernels for NumPy, CuPy, PyTorch and any array with a standard protocol.

A call runs on the device that holds its arrays, makes no copy of them, and releases the GIL. On
CuPy's and PyTorch's arrays it is queued in the current stream, like their own functions, and takes
its scratch memory from their allocator.

The keys of `argsort` and the arrays of `sort` and `sort_pairs` may be strided, as `a["E"]` and
`a[:, 0]` are. All other arrays must be C-contiguous. Bad input raises TypeError, ValueError or
IndexError, and changes nothing.
"""

from __future__ import annotations

import operator
import os
import sys
import warnings
from collections.abc import Sequence
from glob import escape, glob
from typing import Any

try:
    import triarch._kernels as _kernels
except ModuleNotFoundError as _missing:
    raise ImportError(
        "This Triarch is the build plugin alone, with no kernels. To build them for this machine, "
        "run `pip install .` in a checkout, without -Ctriarch.kernels=off. "
        "With conda, install the package triarch."
    ) from _missing

from triarch._arrays import (
    Array,
    BorrowedArray,
    borrow,
    interfaces,
    library_of,
    note_writes,
    scalar_of,
    where_for,
)
from triarch._model.errors import suggestion

if glob(os.path.join(escape(sys.prefix), "conda-meta/triarch-kernels-*.json")):
    from triarch._conda.first_use import warn_of_an_idle_gpu

    warn_of_an_idle_gpu()

__all__ = [
    "Array",
    "ScatterPlan",
    "argsort",
    "backends",
    "lulesh_energy",
    "release_scratch",
    "scatter_add",
    "sort",
    "sort_pairs",
    "sort_records",
]


def _integer(name: str, given: Any) -> int:
    """Converts to a Python int, as NumPy's integers wrap around. A bool is refused as a mistake."""
    if isinstance(given, bool) or not hasattr(given, "__index__"):
        raise TypeError(f"{name} is {given!r}. Give an integer.")
    return operator.index(given)


def _directions(descending: bool | Sequence[bool], keys: Sequence[object]) -> list[bool]:
    if not 1 <= len(keys) <= 4:
        raise TypeError(f"Got {len(keys)} keys. Give 1 to 4, each as an argument of its own.")
    for k, key in enumerate(keys):
        if isinstance(key, (list, tuple)):
            raise TypeError(
                f"keys[{k}] is a {type(key).__name__}. Give each key as an argument of its own, as "
                "with *keys. Make a list of numbers an array, as with numpy.asarray."
            )
    directions = list(descending) if hasattr(descending, "__iter__") else [descending] * len(keys)
    if len(directions) != len(keys) or not all(d in (False, True) for d in directions):
        raise ValueError(f"descending is {descending!r}. Give one bool, or one for each key.")
    return [bool(direction) for direction in directions]


def _direction(descending: bool) -> bool:
    if hasattr(descending, "__iter__") or descending not in (False, True):
        raise ValueError(f"descending is {descending!r}. Give True or False.")
    return bool(descending)


def argsort(
    *keys: Array, descending: bool | Sequence[bool] = False, out: Array | None = None
) -> Any:
    """Returns the indices that sort by the keys, stably. NaN and NaT go last in either direction.

    `keys` are one to four arrays of equal length. The first key is the most significant, unlike in
    `numpy.lexsort`. `descending` is one bool for all keys, or one for each key.

    The result is a new int64 array of the first key's library. If `out` is given, it is filled and
    returned instead, and may hold int32 too.
    """
    directions = _directions(descending, keys)
    arrays = [borrow(f"keys[{k}]", key) for k, key in enumerate(keys)]
    made = library_of(keys[0].__class__).positions(keys[0], arrays[0].view) if out is None else out
    order = borrow("out", made, True)
    views = [borrowed.view for borrowed in arrays]
    _kernels.argsort(order.view, views, directions, where_for(order, *arrays))
    if out is not None:
        note_writes(out)
    return made


def _field(records: Array, view: _kernels.View, key: str | int) -> tuple[int, str, int]:
    """Returns the key's byte offset within a record, its NumPy kind and its size in bytes."""
    fields = interfaces.fields_of("records", records) if view.kind == "V" else {}
    if len(view.shape) != (1 if fields else 2):
        raise ValueError(
            f"records has the shape {tuple(view.shape)}. Give it one axis and named fields, or two "
            "axes, with a record in each row."
        )
    if fields:
        if key not in fields:
            hint = suggestion(str(key), fields) or f"Its fields are {', '.join(fields)}."
            raise ValueError(f"records has no field {key!r}. {hint}")
        field = fields[str(key)]
        if field.swapped:
            raise interfaces.swapped_error(f"the key {key!r}")
        return field.offset, field.kind, field.size
    if isinstance(key, str):
        raise TypeError(f"records has no named fields, such as {key!r}. Give a column's number.")
    column = _integer("a key", key)
    if not -view.shape[1] <= column < view.shape[1]:
        raise IndexError(f"records has {view.shape[1]} columns, so none is number {key}.")
    return column % view.shape[1] * view.item_size, view.kind, view.item_size


def _item_type(name: str, array: Array, view: _kernels.View) -> object:
    """Returns a value that compares equal for arrays with the same item type, fields and unit."""
    fields = interfaces.fields_of(name, array) if view.kind == "V" else None
    unit = str(getattr(array, "dtype", "")) if view.kind in "mMV" and not fields else None
    return view.kind, view.item_size, fields, unit


def sort_records(
    records: Array,
    *keys: str | int,
    descending: bool | Sequence[bool] = False,
    out: Array | None = None,
) -> Any:
    """Sorts the records of a structured array, or the rows of a 2-D array, stably.

    `keys` are one to four field names, or column numbers for a 2-D array, with the most significant
    first. `descending` is one bool for all keys, or one for each key.

    The sort is in place, and returns None. With `out`, an array of the same type and shape,
    `records` is left unchanged, and `out` is filled and returned.
    """
    directions = _directions(descending, keys)
    borrowed = borrow("records", records, out is None)
    described = [
        (f"the key {key!r}", *_field(records, borrowed.view, key), direction)
        for key, direction in zip(keys, directions)
    ]
    if out is None:
        _kernels.sort_records(borrowed.view, None, described, where_for(borrowed))
        note_writes(records)
        return None
    to = borrow("out", out, True)
    if _item_type("out", out, to.view) != _item_type("records", records, borrowed.view):
        raise TypeError("out has another type than records. Make it like them, as with empty_like.")
    _kernels.sort_records(borrowed.view, to.view, described, where_for(to, borrowed))
    note_writes(out)
    return out


def sort(array: Array, descending: bool = False) -> None:
    """Sorts a 1-D array in place, stably.

    The order is ascending unless `descending` is true. NaN and NaT go last in either direction.
    """
    keys = borrow("array", array, True)
    if keys.view.kind == "V" and interfaces.fields_of("array", array):
        raise TypeError("array has named fields. Use sort_records, and name those to sort by.")
    _kernels.sort_keys(keys.view, _direction(descending), where_for(keys))
    note_writes(array)


def sort_pairs(
    keys: Array, values: Array, *, bits: int | None = None, descending: bool = False
) -> None:
    """Sorts `keys` in place, stably, and moves the rows of `values` with them.

    `values` has one row for each key. With `bits`, integer keys are compared only by that many of
    their lowest bits. The order is ascending unless `descending` is true.
    """
    limit = 0 if bits is None else _integer("bits", bits)
    if bits is not None and not 1 <= limit <= 64:
        raise ValueError(f"bits is {bits}. Give a number from 1 to the keys' width, or None.")
    first, second = borrow("keys", keys, True), borrow("values", values, True)
    _kernels.sort_pairs(
        first.view, second.view, limit, _direction(descending), where_for(first, second)
    )
    note_writes(keys, values)


def _index(index: Array) -> BorrowedArray:
    if isinstance(index, tuple):
        raise TypeError(
            "index is a tuple. Give one array. To index several axes of out, pass out.reshape(-1) "
            "and numpy.ravel_multi_index(index, out.shape)."
        )
    return borrow("index", index)


def scatter_add(out: Array, index: Array, values: Array | complex, *, check: bool = True) -> None:
    """Does `out[index[i]] += values[i]` for every i, in no fixed order, as `numpy.add.at` does.

    `index` may have several axes. `values` is one number, or an array of the type of `out` with a
    row for each index. An index that is out of range, as every negative one is, raises IndexError.
    `check=False` skips that check, and such an index then corrupts memory.
    """
    if hasattr(check, "__iter__") or check not in (False, True):
        raise TypeError(f"check is {check!r}. Give True or False.")
    to, at, scalar = borrow("out", out, True), _index(index), scalar_of(values)
    if scalar is None:
        of = borrow("values", values)
        _kernels.scatter_add(to.view, at.view, of.view, bool(check), where_for(to, at, of))
    else:
        _kernels.scatter_add_scalar(to.view, at.view, scalar, bool(check), where_for(to, at))
    note_writes(out)


class ScatterPlan:
    """A `scatter_add` prepared for an index that is used many times.

    Its sums are bitwise identical on every run. `index` is as for `scatter_add`, and `rows` is the
    length of the output arrays, which must be on the index's device. Later changes to `index` do
    not affect the plan.
    """

    def __init__(self, index: Array, rows: int) -> None:
        rows = _integer("rows", rows)
        if not 0 <= rows < 2**32:
            raise ValueError(f"rows is {rows}. Give the output's length, from 0 to 4294967295.")
        borrowed = _index(index)
        try:
            self._plan = _kernels.Plan(borrowed.view, rows, where_for(borrowed))
        except MemoryError:
            # A plan outlives the call, so its memory comes from the device and not from a library.
            library_of(index.__class__).free_cache(index)
            self._plan = _kernels.Plan(borrowed.view, rows, where_for(borrowed))

    def add(self, out: Array, values: Array) -> None:
        """Does `out[index[i]] += values[i]` for every i, with the plan's index.

        `out` has the plan's number of rows, and `values` has a row for each index. Both hold real
        or complex floats, in rows of any shape.
        """
        if scalar_of(values) is not None:
            raise TypeError("values is one number, and a plan adds arrays. Use scatter_add.")
        to, of = borrow("out", out, True), borrow("values", values)
        self._plan.add(to.view, of.view, where_for(to, of))
        note_writes(out)


def lulesh_energy(
    e_new: Array,
    q_new: Array,
    *,
    e_old: Array,
    delvc: Array,
    p_old: Array,
    q_old: Array,
    work: Array,
    comp_half_step: Array,
    p_half_step: Array,
    p_new: Array,
    bvc: Array,
    pbvc: Array,
    ql_old: Array,
    qq_old: Array,
    vnewc: Array,
    rho0: float,
    e_cut: float,
    emin: float,
    q_cut: float,
) -> None:
    """Computes LULESH's energy update, and writes the results to `e_new` and `q_new`.

    The parameters have LULESH's names. All arrays are float64 and have one shape, and an output may
    be one of the inputs. `rho0` is the reference density, and `emin` is the lower limit of the
    energy. `e_cut` and `q_cut` are the magnitudes below which the energy and the artificial
    viscosity are set to zero.
    """
    inputs = {
        "e_old": e_old,
        "delvc": delvc,
        "p_old": p_old,
        "q_old": q_old,
        "work": work,
        "comp_half_step": comp_half_step,
        "p_half_step": p_half_step,
        "p_new": p_new,
        "bvc": bvc,
        "pbvc": pbvc,
        "ql_old": ql_old,
        "qq_old": qq_old,
        "vnewc": vnewc,
    }
    arrays = [borrow("e_new", e_new, True), borrow("q_new", q_new, True)]
    arrays += [borrow(name, array) for name, array in inputs.items()]
    constants = float(rho0), float(e_cut), float(emin), float(q_cut)
    _kernels.lulesh_energy([borrowed.view for borrowed in arrays], constants, where_for(*arrays))
    note_writes(e_new, q_new)


def backends() -> dict[str, list[str]]:
    """Returns the names of this machine's devices for each installed backend, by device number.

    A backend whose module does not load gets an empty list, and a RuntimeWarning says why.
    """
    found: dict[str, list[str]] = {}
    for backend in _kernels.installed_backends():
        devices = found[_kernels.backend_name(backend)] = []
        try:
            devices += _kernels.device_names(backend)
        except RuntimeError as error:
            warnings.warn(f"Cannot list devices: {error}", RuntimeWarning, stacklevel=2)
    return found


def release_scratch() -> None:
    """Frees the scratch memory that Triarch keeps between calls.

    Scratch memory from CuPy's or PyTorch's allocator is not affected.
    """
    _kernels.release_scratch()
