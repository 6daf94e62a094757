"""The headers with which CUDA sources that use ATen and c10 build for a ROCm PyTorch.

PyTorch's hipify rewrites a copy of the sources. Here they are compiled unchanged, as CUDA: they do
not see USE_ROCM, under which a source would take a warp to have 64 lanes. Only the headers that
must agree with PyTorch's libraries see that macro.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from triarch._dialect.small_headers import BY_HAND, RUNTIME
from triarch._dialect.table import includes, with_macros
from triarch._system.files import write_if_changed

# This maps each folder that PyTorch's hipify wrote to the folder that it was made from.
_HIPIFIED = {
    "c10/hip": "c10/cuda",
    "ATen/hip": "ATen/cuda",
    "ATen/native/hip": "ATen/native/cuda",
    "THH": "THC",
}
# These headers hold only inline arithmetic and device code, so they are read as on NVIDIA.
_AS_ON_NVIDIA = re.compile(
    r"(torch/headeronly|c10/util|c10/macros)/.*|.*\.cuh|ATen/native/cuda/thread_constants\.h"
)
# These functions report the device's properties, which must agree with the dialect's warp size.
_DEVICE_QUERIES = ("getCurrentDeviceProperties", "getDeviceProperties", "warp_size")
_CONTEXT = "ATen/hip/HIPContextLight.h"
# Each of these headers includes a hand-written header after its own text.
_ADDITIONS = {_CONTEXT: "pytorch_device.hpp", "ATen/hip/Exceptions.h": "pytorch_checks.hpp"}


def _headers_in(root: Path) -> Iterator[str]:
    """Yields the headers' names, except the thousands in ATen/ops, which suit every vendor."""
    for folder, folders, names in os.walk(root):
        folders[:] = (name for name in folders if name != "ops")
        yield from (Path(folder, name).relative_to(root).as_posix() for name in names)


def _original(name: str, root: Path) -> str:
    """Returns the name of the header that hipify made this one from, or nothing."""
    for made, read in _HIPIFIED.items():
        if name.startswith(f"{made}/"):
            rest = name.removeprefix(made)
            renamed = rest.replace("HIP", "CUDA").replace("/hip_", "/cuda_").replace("THH", "THC")
            kept = [read + each for each in (renamed, rest) if (root / (read + each)).exists()]
            return kept[0] if kept else "" if "Masquerading" in name else read + renamed
    return ""


def headers(torch_folder: str) -> dict[str, list[str]]:
    """Returns each header's lines, by its name."""
    root = Path(torch_folder, "include")
    # Before version 2, hipify renamed PyTorch's classes and functions as well as its files.
    functions = root / "c10/hip/HIPFunctions.h"
    is_renamed = functions.exists() and b"namespace c10::cuda" not in functions.read_bytes()
    names = includes(f"{BY_HAND}/pytorch_names.hpp") if is_renamed else []
    made, forwarding = {}, {}
    for name in _headers_in(root):
        macros, text = {}, (root / name).read_bytes()
        if b"__nv_is_extended" in text:  # a builtin that clang lacks; PyTorch uses it only on nvcc
            macros["__NVCC__"] = ""
        if b"USE_ROCM" in text:
            macros["USE_ROCM"] = "" if _AS_ON_NVIDIA.fullmatch(name) else "1"
        if name == _CONTEXT:
            macros.update((query, f"triarch_hip_{query}") for query in _DEVICE_QUERIES)
        if macros or name in _ADDITIONS:
            made[name] = with_macros(macros, [f"#include_next <{name}>"])
        if original := _original(name, root):
            if _AS_ON_NVIDIA.fullmatch(original) and (root / original).exists():
                forwarding[name] = includes(original)
            else:
                forwarding[original] = [*includes(RUNTIME, name), *names]
    for name in made.keys() & _ADDITIONS.keys():
        made[name] += includes(f"{BY_HAND}/{_ADDITIONS[name]}")
    # ATen needs only hipBLASLt's handle type, and many ROCm installations lack its headers.
    made["hipblaslt/hipblaslt.h"] = [
        "#if __has_include_next(<hipblaslt/hipblaslt.h>)",
        "#include_next <hipblaslt/hipblaslt.h>",
        "#else",
        "typedef void* hipblasLtHandle_t;",
        "#endif",
    ]
    return {**made, **forwarding}


def write_headers(torch_folder: str, tree_folder: str) -> str:
    """Writes the headers, and returns their include folder, which must come before PyTorch's."""
    folder = Path(tree_folder, "torch")
    wanted = {folder / name: lines for name, lines in headers(torch_folder).items()}
    for stale in {path for path in folder.rglob("*") if path.is_file()} - wanted.keys():
        stale.unlink()  # it was written for another PyTorch
    for path, lines in wanted.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_if_changed(str(path), "\n".join(["#pragma GCC system_header", *lines, ""]))
    return str(folder)
