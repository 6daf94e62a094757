"""The compilers' options for each kind of grid."""

from __future__ import annotations

from triarch._grids.declaration import NONUNIFORM, UNIFORM

HIP = {UNIFORM: "-foffload-uniform-block", NONUNIFORM: "-fno-offload-uniform-block"}

# Before OpenCL C 2.0 every grid is uniform.
OPENCL = {
    UNIFORM: ["-cl-std=CL2.0", "-cl-uniform-work-group-size"],
    NONUNIFORM: ["-cl-std=CL2.0"],
}


def kernel_by_kernel(table: str) -> list[str]:
    """Returns options that build a file for any grid, but mark the kernels in `table` as uniform.

    The option is internal to LLVM and may go away, so it is probed. It does nothing at -O0.
    """
    return [HIP[NONUNIFORM], "-Xarch_device", f"-mllvm=-forceattrs-csv-path={table}"]


def table_of(uniform_symbols: list[str]) -> str:
    return "".join(f"{symbol},uniform-work-group-size=true\n" for symbol in uniform_symbols)
