"""Reads __array_interface__ and __cuda_array_interface__, which also describe records."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from triarch._kernels import View

_FOREIGN_ORDER = ">" if sys.byteorder == "little" else "<"


class Field(NamedTuple):
    offset: int
    kind: str
    size: int
    swapped: bool = False


def swapped_error(name: str) -> TypeError:
    return TypeError(
        f"{name} holds items that are not in this machine's byte order. Convert the array, as with "
        'a.astype(a.dtype.newbyteorder("=")).'
    )


def read_only_error(name: str) -> ValueError:
    return ValueError(f"{name} is read-only, and the call writes it. Pass a copy.")


def with_type(interface: dict[str, Any], dtype: Any) -> dict[str, Any]:
    """Gives bfloat16 the kind E, as ml_dtypes does. The interfaces describe it as two raw bytes."""
    if dtype.type.__name__ != "bfloat16":
        return interface
    return {**interface, "typestr": f"{dtype.byteorder}E2"}


def _holds(whole: Any, part: Any) -> bool:
    """Returns whether one NumPy dtype is the other, or is one of its fields at any depth."""
    nested = (whole[name].base for name in whole.names or ())
    return bool(whole == part) or any(_holds(field, part) for field in nested)


def require_whole_records(name: str, array: Any) -> None:
    """Refuses a view such as a[["x", "y"]], in which the other fields look like padding."""
    dtype, owner = array.dtype, getattr(array.base, "dtype", None)
    has_padding = sum(dtype[field].itemsize for field in dtype.names) < dtype.itemsize
    if has_padding and getattr(owner, "names", None) and not _holds(owner, dtype):
        raise ValueError(
            f"{name} is a view of some fields of a larger record, whose other fields would move "
            "too. Pass whole records or one field, or index it by the result of argsort."
        )


def _item(name: str, typestr: str) -> tuple[str, int]:
    if typestr.startswith(("StringDType", "|T")):
        raise TypeError(
            f"{name} holds StringDType strings, whose text lies outside the array. Convert it to a "
            'fixed width, as with a.astype("U20"), or index it by the result of argsort.'
        )
    kind = typestr[1]
    if typestr[0] not in "<>|=":
        raise TypeError(f"{name} holds {typestr}. Convert it to numbers.")
    if kind == "O":
        raise TypeError(f"{name} holds Python objects. Convert it to numbers.")
    return kind, int(typestr[2:].partition("[")[0]) * (4 if kind == "U" else 1)


def fields(name: str, descr: list[Any]) -> tuple[dict[str, Field], int]:
    """Returns a record's fields and its size. Nested records and array fields have the kind V."""
    found: dict[str, Field] = {}
    offset = 0
    for label, layout, *shape in descr:
        if isinstance(layout, list):
            kind, size, swapped = "V", fields(name, layout)[1], False
        else:
            typestr = layout[0] if isinstance(layout, tuple) else layout
            kind, size = _item(name, typestr)
            swapped = typestr[0] == _FOREIGN_ORDER
        if shape:
            kind, size = "V", size * math.prod(shape[0])
        if label:
            key = label[1] if isinstance(label, tuple) else label
            found[key] = Field(offset, kind, size, swapped)
        offset += size
    return found, offset


def fields_of(name: str, array: Any) -> dict[str, Field]:
    """Returns an array's fields, from its dtype if possible, as Numba's interface omits them."""
    descr = getattr(getattr(array, "dtype", None), "descr", None)
    if descr is None:
        descr = getattr(array, "__cuda_array_interface__", {}).get("descr", [])
    found = fields(name, descr)[0]
    for label, (dtype, *_) in (
        getattr(getattr(array, "dtype", None), "fields", None) or {}
    ).items():
        if label in found and dtype.type.__name__ == "bfloat16":
            found[label] = found[label]._replace(kind="E")
    return found


def view(name: str, interface: Mapping[str, Any], written: bool, on_device: bool) -> View:
    shape, strides, typestr = interface["shape"], interface.get("strides"), interface["typestr"]
    address, read_only = interface["data"]
    kind, size = _item(name, typestr)
    if kind == "V":
        fields(name, interface.get("descr", []))
    if typestr[0] == _FOREIGN_ORDER:
        raise swapped_error(name)
    if interface.get("mask") is not None:
        raise ValueError(f"{name} has a mask, which would be ignored. Fill it in.")
    if written and read_only:
        raise read_only_error(name)
    return View(name, address or 0, shape, strides or (), kind, size, on_device)
