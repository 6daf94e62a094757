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


def _item(name: str, typestr: str) -> tuple[str, int]:
    kind = typestr[1]
    if kind == "O":
        raise TypeError(f"{name} holds Python objects. Convert it to numbers.")
    return kind, int(typestr[2:].partition("[")[0]) * (4 if kind == "U" else 1)


def fields(name: str, descr: list[Any]) -> tuple[dict[str, Field], int]:
    """The fields of a record, and its size. Those that cannot be keys have the kind V."""
    found: dict[str, Field] = {}
    offset = 0
    for label, layout, *shape in descr:
        if isinstance(layout, list):
            kind, size = "V", fields(name, layout)[1]
        else:
            typestr = layout[0] if isinstance(layout, tuple) else layout
            kind, size = _item(name, typestr)
            if typestr[0] == _FOREIGN_ORDER:
                kind = "V"
        if shape:
            kind, size = "V", size * math.prod(shape[0])
        if label:
            found[label[1] if isinstance(label, tuple) else label] = Field(offset, kind, size)
        offset += size
    return found, offset


def fields_of(name: str, array: Any) -> dict[str, Field]:
    """CUDA's interface need not list the fields, and Numba's leaves that to the dtype."""
    descr = getattr(getattr(array, "dtype", None), "descr", None)
    if descr is None:
        descr = getattr(array, "__cuda_array_interface__", {}).get("descr", [])
    return fields(name, descr)[0]


def view(name: str, interface: Mapping[str, Any], written: bool, on_device: bool) -> View:
    shape, typestr = interface["shape"], interface["typestr"]
    address, read_only = interface["data"]
    kind, size = _item(name, typestr)
    if kind == "V":
        fields(name, interface.get("descr", []))
    if typestr[0] == _FOREIGN_ORDER:
        raise TypeError(f"{name} is not in this machine's byte order. Convert it.")
    if interface.get("mask") is not None:
        raise ValueError(f"{name} has a mask, which would be ignored. Fill it in.")
    if written and read_only:
        raise ValueError(f"{name} is read-only, and the call writes it. Pass a copy.")
    packed = size
    for length, stride in zip(reversed(shape), reversed(interface.get("strides") or ())):
        if length != 1 and stride != packed and all(shape):
            raise ValueError(f"{name} is not C-contiguous. Pass a contiguous array.")
        packed *= length
    return View(name, address or 0, shape, kind, size, on_device)
