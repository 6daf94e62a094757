"""Gives CUDA's enumerations CUDA's numbers on AMD, where HIP's are others.

Programs write 0 for CUBLAS_OP_N, pass such numbers from Fortran, and print statuses. So each such
enumeration is defined as CUDA has it, and each function that takes or returns one is wrapped in C
that converts it. That code holds HIP's numbers and symbols, and none of its declarations, so it
also compiles with an older ROCm that lacks some of them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from triarch._cmake.dialect_table import Row, rename

KINDS = ("enum", "member", "wrapped")
# HIP's header may itself rename a function with a macro, so the name is expanded first.
_SYMBOL = """
#ifndef TRIARCH_DETAIL_SYMBOL
#define TRIARCH_DETAIL_QUOTED(name) #name
#define TRIARCH_DETAIL_SYMBOL(name) __asm__(TRIARCH_DETAIL_QUOTED(name))
#endif"""


def _enumeration(name: str, members: list[Row]) -> Iterator[str]:
    """The type and its conversions. HIP refuses -1, and an unknown result becomes CUDA's last."""
    numbers = {row.cuda: row.details[1] for row in members}
    to_hip = {row.details[1]: row.details[2] for row in members}
    to_cuda = {hip: cuda for cuda, hip in to_hip.items()}
    listed = ", ".join(f"{member} = {number}" for member, number in numbers.items())
    yield f"typedef enum {name} {{ {listed} }} {name};"
    for result, prefix, cases, otherwise in (
        ("int", "triarch_detail_from_", to_hip, "-1"),
        (name, "triarch_detail_to_", to_cuda, max(to_hip, key=int)),
    ):
        yield f"static inline {result} {prefix}{name}(int number) {{\n  switch (number) {{"
        yield from (f"    case {old}: return ({result}){new};" for old, new in cases.items())
        yield f"    default: return ({result}){otherwise};\n  }}\n}}"


def _wrapper(function: str, prototype: str, enumerations: Mapping[str, str]) -> Iterator[str]:
    """`enumerations` has the name that each spelling of one stands for."""
    result, listed = prototype.replace("enum ", "").removesuffix(")").split(" (")
    types = listed.split(", ")
    arguments, before, after = [], "", ""
    for index, text in enumerate(types):
        argument, pointed_at = f"a{index}", text.removesuffix(" *")
        if text in enumerations:
            argument = f"triarch_detail_from_{enumerations[text]}({argument})"
        elif pointed_at in enumerations:  # for a result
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


def definitions(rows: list[Row]) -> Iterator[str]:
    """The lines for those of a header's rows whose kind is one of KINDS."""
    enumerations = {row.cuda: row.details[0] for row in rows if row.kind == "enum"}
    for spelling, name in enumerations.items():
        if spelling == name:
            members = [row for row in rows if row.kind == "member" and row.details[0] == name]
            yield from _enumeration(name, members)
        else:
            yield from rename(spelling, name)
    wrapped = [row for row in rows if row.kind == "wrapped"]
    if wrapped:
        yield _SYMBOL
    for function, prototype in {row.hip: row.details[0] for row in wrapped}.items():
        yield from _wrapper(function, prototype, enumerations)
    for row in wrapped:
        yield from rename(row.cuda, f"triarch_detail_{row.hip}")
