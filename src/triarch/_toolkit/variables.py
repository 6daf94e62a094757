"""The variables by which build tools find a CUDA toolkit."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Sequence

from triarch._model.request import OWN_TOOLKIT, Request

# CMake reads the first three, FindCUDA the fourth, and Makefiles any of them.
_ROOTS = """CUDAToolkit_ROOT CUDA_PATH CUDA_ROOT CUDA_BIN_PATH CUDA_HOME CUDA_DIR
    CUDA_INSTALL_PATH""".split()


def _with(request: Request, name: str, first: Sequence[str]) -> str:
    """Returns the path list `name` with `first` in front, less any earlier Triarch toolkit."""
    value = request.environment.get(name)
    kept = (f for f in value.split(os.pathsep) if not request.is_in_own_toolkit(f)) if value else ()
    return os.pathsep.join([*first, *(folder for folder in kept if folder not in first)])


def runtime_flags(folders: Sequence[str]) -> str:
    return shlex.join(f"-Wl,-rpath={folder}" for folder in folders)


def of_toolkit(request: Request, root: str, nvcc: str) -> dict[str, str]:
    """Returns the variables that select a CUDA toolkit, whether NVIDIA's or Triarch's."""
    path = _with(request, "PATH", [])
    # nvcc's folder may be /usr/bin, so it is put before the user's folders only if necessary.
    found = shutil.which("nvcc", path=path)
    if not (found and os.path.samefile(found, nvcc)):
        path = _with(request, "PATH", [os.path.dirname(nvcc)])
    return {"PATH": path, **dict.fromkeys(_ROOTS, root), "NVCC": nvcc, OWN_TOOLKIT: ""}


def of_own_toolkit(request: Request, root: str, runtime_folders: Sequence[str]) -> dict[str, str]:
    """Returns the variables that select Triarch's toolkit.

    They also set the run path of programs, which a linker script cannot do.
    """
    nvcc = f"{root}/bin/nvcc"
    variables = {**of_toolkit(request, root, nvcc), "CUDACXX": nvcc, OWN_TOOLKIT: root}
    if runtime_folders:
        ours, own = runtime_flags(runtime_folders), request.environment.get("LDFLAGS", "")
        variables["LDFLAGS"] = own if ours in own else f"{own} {ours}".strip()
        variables["LD_RUN_PATH"] = _with(request, "LD_RUN_PATH", runtime_folders)
    return variables
