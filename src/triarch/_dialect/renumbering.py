"""Gives CUDA's enumerations their CUDA values on AMD, where HIP numbers them differently.

Programs write 0 for CUBLAS_OP_N, pass such numbers from Fortran, and print statuses. So each such
enumeration is defined as CUDA has it, and each function that takes or returns one is wrapped in C
that converts it. That code holds HIP's numbers and symbols, and none of its declarations, so it
also compiles with an older ROCm that lacks some of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from triarch._dialect.table import Row, rename

KINDS = ("enum", "member", "wrapped", "constant")
# HIP's header may itself rename a function with a macro, so the name is expanded first.
_SYMBOL = """
#ifndef TRIARCH_DETAIL_SYMBOL
#define TRIARCH_DETAIL_QUOTED(name) #name
#define TRIARCH_DETAIL_SYMBOL(name) __asm__(TRIARCH_DETAIL_QUOTED(name))
#endif"""


def _type(name: str, members: list[Row]) -> Iterator[str]:
    """Yields an enum with CUDA's values and, for an enum of errors, a function that names them."""
    numbers = {row.cuda: row.details[1] for row in members}
    listed = ", ".join(f"{member} = {number}" for member, number in numbers.items())
    yield f"typedef enum {name} {{ {listed} }} {name};"
    if any(member.endswith("_SUCCESS") for member in numbers):
        yield f"static inline const char* triarch_detail_name_in_{name}(int number) {{"
        yield from (f'  if (number == {n}) return "{member}";' for member, n in numbers.items())
        yield "  return 0;\n}"


def _conversions(name: str, members: list[Row]) -> Iterator[str]:
    """Yields the functions that convert an enumeration's values to HIP's and back.

    A value that HIP lacks becomes -1, which HIP refuses. A value that CUDA lacks becomes CUDA's
    internal error, or else the highest shared value.
    """
    paired = [row for row in members if row.kind == "member"]
    to_hip = {row.details[1]: row.details[2] for row in paired}
    to_cuda = {hip: cuda for cuda, hip in to_hip.items()}
    internal = (row.details[1] for row in paired if row.cuda.endswith("_INTERNAL_ERROR"))
    for result, prefix, cases, otherwise in (
        ("int", "triarch_detail_from_", to_hip, "-1"),
        (name, "triarch_detail_to_", to_cuda, next(internal, max(to_hip, key=int))),
    ):
        yield f"static inline {result} {prefix}{name}(int number) {{\n  switch (number) {{"
        yield from (f"    case {old}: return ({result}){new};" for old, new in cases.items())
        yield f"    default: return ({result}){otherwise};\n  }}\n}}"


def _wrapper(function: str, prototype: str, enumerations: Mapping[str, str]) -> Iterator[str]:
    """Yields a C wrapper that converts a HIP function's enumerations.

    `enumerations` maps each spelling of an enumeration's type to its main name.
    """
    result, listed = prototype.replace("enum ", "").removesuffix(")").split(" (")
    types = listed.split(", ")
    arguments, before, after = [], "", ""
    for index, text in enumerate(types):
        argument, pointed_at = f"a{index}", text.removesuffix(" *")
        if text in enumerations:
            argument = f"triarch_detail_from_{enumerations[text]}({argument})"
        elif pointed_at in enumerations:  # an output parameter
            before += f"int b{index}; "
            after += f"if (!status) *{argument} = triarch_detail_to_{pointed_at}(b{index}); "
            argument = f"&b{index}"
        arguments.append(argument)

    def as_int(text: str) -> str:
        return re.sub(r"\w+", lambda word: "int" if word[0] in enumerations else word[0], text)

    call = f"triarch_hip_{function}({', '.join(arguments)})"
    if result in enumerations:
        call = f"triarch_detail_to_{result}({call})"
    elif result == "cudaError_t":
        call = f"TRIARCH_DETAIL_KEEPING_ERRORS({call})"
    parameters = ", ".join(f"{text} a{index}" for index, text in enumerate(types))
    yield as_int(f"{result} triarch_hip_{function}({', '.join(types)})")
    yield f"  TRIARCH_DETAIL_SYMBOL({function});"
    yield f"static inline {result} triarch_detail_{function}({parameters}) {{"
    yield f"  {before}const {result} status = {call}; {after}return status;\n}}"


def definitions(rows: list[Row], brought: list[Row]) -> Iterator[str]:
    """Yields the C definitions for those of a header's rows whose kind is in KINDS.

    `brought` has the rows of the headers that this header includes.
    """
    members: dict[str, list[Row]] = {}
    for row in (row for row in rows if row.kind in ("member", "constant")):
        members.setdefault(row.details[0], []).append(row)
    for name, listed in members.items():
        if any(row.kind == "member" for row in listed):
            yield from (*_type(name, listed), *_conversions(name, listed))
        elif any(row.kind != "constant" for row in rows):  # the type is HIP's
            for row in listed:
                yield from rename(row.cuda, f"(({name}){row.details[1]})")
        else:
            yield from _type(name, listed)
    for row in rows:
        if row.kind == "enum" and row.cuda != row.details[0]:
            yield from rename(row.cuda, row.details[0])
    enumerations = {row.cuda: row.details[0] for row in (*brought, *rows) if row.kind == "enum"}
    wrapped = [row for row in rows if row.kind == "wrapped"]
    if wrapped:
        yield _SYMBOL
    for function, prototype in {row.hip: row.details[0] for row in wrapped}.items():
        yield from _wrapper(function, prototype, enumerations)
    for row in wrapped:
        yield from rename(row.cuda, f"triarch_detail_{row.hip}")
