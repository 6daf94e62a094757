"""typing.NamedTuple without importing typing, which would be a third of `triarch detect`'s time.

For modules that start with `from __future__ import annotations`.
"""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple
else:

    class _Record(type):
        def __new__(cls, name, bases, body):  # type checkers see only the branch above
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            defaults = [body.pop(field) for field in fields if field in body]
            base = namedtuple(name, fields, defaults=defaults)
            return type(name, (base,), {**body, "__slots__": ()})

    class NamedTuple(metaclass=_Record):
        pass


__all__ = ["NamedTuple"]
