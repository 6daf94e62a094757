#!/usr/bin/env python3
"""Writes the table of CUDA's and HIP's equal names, from the vendors' installed headers.

    tools/make_dialect_table.py --clang CLANG --cuda INCLUDE_FOLDER... --hip INCLUDE_FOLDER...

Two names are a pair if they are of one kind and differ only in the vendor's prefix, or by one of
RESPELLINGS. Two functions must also take and return the same types. Give the folders of the oldest
and the newest versions: a pair counts if any two of them have it. triarch._dialect.table
describes the rows.
"""

from __future__ import annotations

import argparse
import itertools
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[1] / "src"
sys.path.insert(0, str(SOURCE))

from triarch._dialect.table import TABLE  # noqa: E402
from triarch._system.files import write_atomically  # noqa: E402

# Those whose names are paired. Each brings the first with it.
HEADERS = (
    ("cuda_runtime.h", "hip/hip_runtime.h"),
    ("cuComplex.h", "hip/hip_complex.h"),
    ("math_constants.h", "hip/hip_math_constants.h"),
    ("cublas_v2.h", "hipblas/hipblas.h"),
    ("cufft.h", "hipfft/hipfft.h"),
    ("curand.h", "hiprand/hiprand.h"),
    ("curand_kernel.h", "hiprand/hiprand_kernel.h"),
    ("cusparse.h", "hipsparse/hipsparse.h"),
    ("cusolverDn.h", "hipsolver/hipsolver.h"),
)
# A header, and another that it includes.
BRINGS = {
    **dict.fromkeys(("cublas_v2.h", "cufft.h", "cusparse.h"), "cuComplex.h"),
    "curand_kernel.h": "curand.h",
    "cusolverDn.h": "cublas_v2.h",
}
# A header's pairs whose first name has no prefix.
UNPREFIXED = {
    "cusolverDn.h": [
        ("gesvdjInfo_t", "hipsolverGesvdjInfo_t"),
        ("syevjInfo_t", "hipsolverSyevjInfo_t"),
    ]
}
# The driver's functions are written by hand. The table has these of its enumerations, whole.
DRIVER = ("cuda.h", "hip/hip_runtime.h")
OF_THE_DRIVER = {
    "cudaError_enum": "CUresult",
    **{
        f"CU{name}_enum": f"CU{name}"
        for name in """device_attribute function_attribute jit_option computemode ctx_flags
        stream_flags event_flags memAttach_flags""".split()
    },
}
# Programs name every status, as in a switch. So these get the members that HIP lacks too.
STATUSES = re.compile(r"cudaError|cufftResult_t|cu\w+Status(_t)?")
# Those with no prefixed names of their own.
FORWARDED = (
    ("builtin_types.h", "hip/hip_runtime.h"),
    ("device_launch_parameters.h", "hip/hip_runtime.h"),
    ("vector_functions.h", "hip/hip_runtime.h"),
    ("cuda_runtime_api.h", "hip/hip_runtime_api.h"),
    ("vector_types.h", "hip/hip_vector_types.h"),
    ("cuda_fp16.h", "hip/hip_fp16.h"),
    ("cuda_bf16.h", "hip/hip_bf16.h"),
    ("cuda_bf16.h", "hip/hip_bfloat16.h"),
    ("cooperative_groups.h", "hip/hip_cooperative_groups.h"),
)
# Folders whose headers are paired by their names.
FOLDERS = (("cub", "hipcub"), ("thrust/system/cuda", "thrust/system/hip"))
# Where the vendors chose different words for one thing.
RESPELLINGS = {
    r"^Dev(ice)?Attr(?!ibute)": "DeviceAttribute",
    r"GpuOverlap": "DeviceOverlap",
    r"GlobalMemoryBusWidth": "MemoryBusWidth",
    r"^PointerAttributes": "PointerAttribute",
    r"^HostAlloc": "HostMalloc",
    r"^FreeHost": "HostFree",
    r"^ThreadSynchronize": "DeviceSynchronize",
    r"^ThreadExit": "DeviceReset",
    r"^FloatComplex": "Complex",
    r"^FFT_INVERSE$": "FFT_BACKWARD",
    r"^(blas\w+)_v2": r"\1",
    r"^solver(Operation|FillMode|SideMode)": r"blas\1",
    r"^solver(Handle|GesvdjInfo|SyevjInfo)": r"solverDn\1",
    r"^(gesvdj|syevj)Info": r"solverDn\1Info",
    r"R0[0-9]00$": "",
    r"_t$": "",
}
# Parts of the headers' own machinery, and numbers on each vendor's own scale.
# hipSOLVER's gesvda does not compute the residual that it is asked for.
UNPAIRED = re.compile(r"(?<!SOL)VER(SION(?!_MISMATCH)|_)|_H_?$|API$|EXPORT|DEPRECATED|_CB$|gesvda")
# Enumerations that keep HIP's numbers though a few differ from CUDA's: two errors of textures, two
# counts of members, and a mode that AMD's surfaces ignore. HIP's structures and Thrust hold them.
KEEP_HIP_NUMBERS = {
    "cudaError",
    "cudaFuncAttribute",
    "cudaGraphNodeType",
    "cudaSurfaceBoundaryMode",
}
_PREFIX = re.compile(
    r"^(make_)?(?:cuda|cu(?=[A-Z]|blas|fft|rand|sparse|solver)|hip|CUDART|CUDA|CU(?=[BFRS_])|HIP)"
)
_SAME_TYPES = {
    **dict.fromkeys(("int64_t", "hipblasStride"), "longlong"),
    "hipblasHalf": "__half",
    "hipDevice_t": "int",
    "hipDeviceptr_t": "void*",
}
_KINDS = {
    **dict.fromkeys(("FunctionDecl", "FunctionTemplateDecl"), "function"),
    **dict.fromkeys(("TypedefDecl", "TypeAliasDecl", "CXXRecordDecl", "EnumDecl"), "type"),
    "EnumConstantDecl": "constant",
}


@dataclass
class Name:
    kind: str
    signatures: set[str] = field(default_factory=set)
    deprecated: bool = False
    # Of a function, as its first declaration spells it.
    prototype: str = ""
    # Of an enumeration's member.
    enumeration: str = ""
    number: int | None = None


def stem(name: str) -> str:
    return _PREFIX.sub(r"\1", name)


def meaning(name: str) -> str:
    """The same for both of a pair. A name in capitals is never paired with one that is not."""
    text = stem(name)
    for pattern, replacement in RESPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return text if name.isupper() else text.lower()


def _stated_numbers(node: dict[str, Any]) -> Iterator[int]:
    for child in node.get("inner", ()):
        if child.get("kind") == "ConstantExpr":
            yield int(child["value"])
        yield from _stated_numbers(child)


def _declarations(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each has the names of its template's parameters, under "generic", and a "number"."""
    children = node.get("inner", ())
    generic = [c.get("name") for c in children if c.get("kind") == "TemplateTypeParmDecl"]
    number = -1
    for child in children:
        if child.get("kind") == "EnumConstantDecl":
            number = next(_stated_numbers(child), number + 1)
        opaque = child.get("kind") == "CXXRecordDecl" and not child.get("completeDefinition")
        if child.get("kind") in _KINDS and _PREFIX.match(child.get("name", "")) and not opaque:
            yield {**child, "generic": generic, "number": number}
        if child.get("kind") in ("LinkageSpecDecl", "EnumDecl", "FunctionTemplateDecl"):
            yield from _declarations(child)


def _signature(node: dict[str, Any]) -> str:
    """With each vendor's name as its meaning, no qualifier, and ? for a template's parameter."""
    unimportant = r"\b(const|enum|struct|__restrict|noexcept)\b|__attribute__.*"
    words = {**_SAME_TYPES, **dict.fromkeys(node["generic"], "?")}
    text = re.sub(unimportant, "", node["type"]["qualType"])
    text = re.sub(r"\w+", lambda word: words.get(word[0]) or meaning(word[0]), text)
    return text.replace(" ", "").replace("void)", ")")


def _agree(first: Name, second: Name) -> bool:
    def fits(general: str, particular: str) -> bool:
        return bool(re.fullmatch(re.escape(general).replace(r"\?", "[^,()]+"), particular))

    both = itertools.product(first.signatures, second.signatures)
    return first.kind != "function" or any(fits(a, b) or fits(b, a) for a, b in both)


def is_listed(text: str, name: Name) -> bool:
    return name.enumeration in OF_THE_DRIVER or not UNPAIRED.search(text)


def names_in(clang: list[str], header: str) -> dict[str, Name]:
    def ask(*options: str) -> str:
        command = [*clang, "-w", *options, "-"]
        source = f"#include <{header}>\n"
        return subprocess.check_output(command, input=source, text=True)

    found = list(_declarations(json.loads(ask("-fsyntax-only", "-Xclang", "-ast-dump=json"))))
    names: dict[str, Name] = {}
    for node in found:
        name = names.setdefault(node["name"], Name(_KINDS[node["kind"]]))
        name.deprecated |= any(n.get("kind") == "DeprecatedAttr" for n in node.get("inner", ()))
        if node["kind"] == "FunctionDecl":
            name.signatures.add(_signature(node))
            name.prototype = name.prototype or node["type"]["qualType"]
        elif node["kind"] == "EnumConstantDecl":
            name.enumeration, name.number = node["type"]["qualType"], node["number"]
    for macro, body in re.findall(r"^#define (\w+) (.+)$", ask("-E", "-dM"), re.MULTILINE):
        if _PREFIX.match(macro):
            names[macro] = names.get(body) or names.get(macro) or Name("constant")
    return {text: name for text, name in names.items() if is_listed(text, name)}


def merged(clang: list[str], folders: list[Path], header: str) -> dict[str, Name]:
    names: dict[str, Name] = {}
    having = [folder for folder in folders if (folder / header).exists()]
    if not having:
        sys.exit(f"None of the folders has {header}. Install its package, or name another folder.")
    for folder in having:
        for text, name in names_in([*clang, f"-I{folder}"], header).items():
            names.setdefault(text, name).signatures |= name.signatures
            names[text].deprecated |= name.deprecated
    return names


def pairs(cuda: dict[str, Name], hip: dict[str, Name]) -> list[tuple[str, str]]:
    """Where a name has several equals, the best comes first."""
    by_meaning = defaultdict(list)
    for text, name in hip.items():
        by_meaning[meaning(text), name.kind].append(text)
    found = [
        (text, other)
        for text, name in cuda.items()
        for other in by_meaning[meaning(text), name.kind]
        if _agree(name, hip[other])
    ]

    def rank(pair: tuple[str, str]) -> tuple[object, ...]:
        old = cuda[pair[0]].deprecated + hip[pair[1]].deprecated
        return meaning(pair[0]), old, stem(pair[0]) != stem(pair[1]), len("".join(pair)), pair

    best = []
    given: set[str] = set()
    for pair in sorted(found, key=rank):
        if not given.issuperset(pair):
            best.append(pair)
            given.update(pair)
    return best


def errors_by_number(cuda: dict[str, Name], hip: dict[str, Name]) -> list[tuple[str, str]]:
    """HIP gives an error CUDA's number, and often the name that CUDA's driver has for it."""
    ours = {name.number: text for text, name in cuda.items() if name.enumeration == "cudaError"}
    named_alike = set(map(meaning, cuda))
    return [
        (ours[name.number], text)
        for text, name in hip.items()
        if text.startswith("hipError") and name.number in ours and meaning(text) not in named_alike
    ]


def name_rows(
    found: list[tuple[str, str]],
    given: set[tuple[str, str]],
    cuda: dict[str, Name],
    hip: dict[str, Name],
) -> Iterator[tuple[object, ...]]:
    """`given` has the pairs of earlier headers, whose enumerations this one's functions take."""
    differing = {
        cuda[first].enumeration
        for first, second in found
        if hip[second].enumeration and cuda[first].number != hip[second].number
    }
    renumbered = {meaning(name): name for name in differing - KEEP_HIP_NUMBERS if name}
    found = [pair for pair in found if pair not in given]
    paired = {first for first, _ in (*found, *given)}
    own = {cuda[first].enumeration for first, _ in found} - {
        cuda[first].enumeration for first, _ in given if first in cuda
    }
    for text, name in cuda.items():
        if name.enumeration in own and STATUSES.fullmatch(name.enumeration) and text not in paired:
            yield "constant", text, "", name.enumeration, name.number
    for first, second in found:
        name = cuda[first]
        types = {meaning(word) for word in re.findall(r"\w+", name.prototype)}
        if name.enumeration in renumbered.values():
            yield "member", first, second, name.enumeration, name.number, hip[second].number
        elif name.kind == "type" and meaning(first) in renumbered:
            yield "enum", first, second, renumbered[meaning(first)]
        elif types & renumbered.keys():
            yield "wrapped", first, second, name.prototype
        elif name.prototype.startswith("cudaError_t ("):
            yield "call", first, second
        else:
            yield "error" if name.enumeration == "cudaError" else "name", first, second


def headers_in(folders: list[Path], part: str) -> dict[str, str]:
    """The public ones, by their paths without the vendor's own words."""
    roots = [root for folder in folders for root in (folder, folder / "cccl")]
    paths = (p.relative_to(root / part) for root in roots for p in (root / part).rglob("*.*h*"))
    public = (path for path in paths if not {"detail", "backend", "agent"} & set(path.parts))
    return {str(path.with_suffix("")).removeprefix("hip"): f"{part}/{path}" for path in public}


def rows(clang: str, cuda: list[Path], hip: list[Path]) -> Iterator[tuple[object, ...]]:
    as_cuda = [clang, "-xc++", "-std=c++17"]
    as_hip = [clang, "-xhip", "-std=c++17", "--cuda-host-only", "-nogpulib"]
    as_hip.append("-D__AMDGCN_WAVEFRONT_SIZE=64")  # ROCm 6 reads it, and a newer clang lacks it
    given: set[tuple[str, str]] = set()
    for first, second in HEADERS:
        yield "header", first, second
        if first in BRINGS:
            yield "include", BRINGS[first], dict(HEADERS)[BRINGS[first]]
        ours, theirs = merged(as_cuda, cuda, first), merged(as_hip, hip, second)
        found = dict.fromkeys(pairs(ours, theirs) + errors_by_number(ours, theirs))
        yield from name_rows(list(found), given, ours, theirs)
        yield from (("name", *pair) for pair in UNPREFIXED.get(first, ()))
        given.update(found)
    yield "header", *DRIVER
    for text, name in merged(as_cuda, cuda, DRIVER[0]).items():
        if name.enumeration in OF_THE_DRIVER:
            yield "constant", text, "", OF_THE_DRIVER[name.enumeration], name.number
    yield from (("header", *pair) for pair in FORWARDED)
    for first, second in FOLDERS:
        left, right = headers_in(cuda, first), headers_in(hip, second)
        yield from (("header", left[key], right[key]) for key in sorted(left.keys() & right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--clang", required=True, help="one that can compile HIP")
    parser.add_argument("--cuda", required=True, nargs="+", type=Path)
    parser.add_argument("--hip", required=True, nargs="+", type=Path)
    parser.add_argument("--output", default=TABLE)
    given = parser.parse_args()
    lines = ["# Made by tools/make_dialect_table.py. Each name belongs to the header above it."]
    lines += ("\t".join(map(str, row)) for row in rows(given.clang, given.cuda, given.hip))
    write_atomically(given.output, "\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
