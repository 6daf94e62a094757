"""Asks clang which kernels a file has, and how finely it can set their grids."""

from __future__ import annotations

import os
import re
import tempfile

from triarch._grids import options
from triarch._grids.declaration import NONUNIFORM
from triarch._model.toolchain import SECONDS
from triarch._system import process

BY_KERNEL, BY_FILE, NOT_AT_ALL = "kernel", "file", "none"
TO_IR = ["--cuda-device-only", "-S", "-emit-llvm"]

_KERNEL = re.compile(
    r'(?m)^define [^@\n]*\bamdgpu_kernel [^@\n]*@"?([\w$.]+)"?\(.*\)[^()\n]* #(\d+)'
)
_UNIFORM = re.compile(r'(?m)^attributes #(\d+) = .*"uniform-work-group-size"(?!="false")')
_PROBE = "".join(f'extern "C" __attribute__((global)) void {name}() {{}}\n' for name in "ab")


def kernels_in(ir: str) -> dict[str, bool]:
    """Maps each kernel's symbol in a module of LLVM IR to whether the kernel is uniform."""
    uniform = set(_UNIFORM.findall(ir))
    return {symbol: group in uniform for symbol, group in _KERNEL.findall(ir)}


def probe(compiler: list[str], arch: str) -> str:
    """Returns how finely the compiler can set grids: BY_KERNEL, BY_FILE or NOT_AT_ALL.

    It checks the generated IR, as a compiler may accept an option and then ignore it.
    """
    with tempfile.TemporaryDirectory() as folder:
        source, table = os.path.join(folder, "probe.hip"), os.path.join(folder, "probe.csv")
        for path, text in ((source, _PROBE), (table, options.table_of(["a"]))):
            with open(path, "w", encoding="ascii") as file:
                file.write(text)
        command = [
            *compiler,
            "-x",
            "hip",
            f"--offload-arch={arch}",
            "-nogpuinc",
            "-nogpulib",
            "-O1",
        ]
        for level, flags, expected in (
            (BY_KERNEL, options.kernel_by_kernel(table), {"a": True, "b": False}),
            (BY_FILE, [options.HIP[NONUNIFORM]], {"a": False, "b": False}),
        ):
            answer = process.run([*command, *TO_IR, *flags, source, "-o", "-"], SECONDS)
            if kernels_in(answer.output) == expected:
                return level
    return NOT_AT_ALL
