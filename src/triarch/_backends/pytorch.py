"""Reads what an installed PyTorch was built for. Importing it would take seconds."""

from __future__ import annotations

import importlib.util
import os
import re
from pathlib import Path

from triarch._model.pytorch import PyTorch

# This maps each backend to the variable in torch/version.py that has its toolkit's version.
_TOOLKITS = {"hip": "hip", "cuda": "cuda", "sycl": "xpu"}
# oneAPI's version is written as one number, such as 20250301 for 2025.3.1.
_MAJOR_AND_MINOR = r"([0-9]+)\.([0-9]+)|([0-9]{4})([0-9]{2})"


def installed_folder() -> str:
    """Returns the folder of the package that `import torch` would load, or nothing."""
    spec = importlib.util.find_spec("torch")
    return os.path.dirname(spec.origin) if spec and spec.origin else ""


def cmake_config(folder: str) -> str:
    """Returns the text of PyTorch's CMake package, or nothing if it was installed without one."""
    path = Path(folder, "share/cmake/Torch/TorchConfig.cmake")
    return path.read_text(encoding="utf-8") if path.exists() else ""


def read(folder: str) -> PyTorch | None:
    """Reads the PyTorch in a folder. Returns None if the folder holds no built PyTorch."""
    path = Path(folder, "version.py")
    if not folder or not path.exists():
        return None
    assignment = r"""(?m)^(\w+)(?::[^=\n]*)? *= *['"]([^'"\n]*)"""
    values = dict(re.findall(assignment, path.read_text(encoding="utf-8")))
    if "__version__" not in values:
        return None
    is_new_abi = "_GLIBCXX_USE_CXX11_ABI=0" not in cmake_config(folder)
    found = PyTorch(folder, values["__version__"], cxx11_abi=is_new_abi)
    for backend, variable in _TOOLKITS.items():
        if match := re.match(_MAJOR_AND_MINOR, values.get(variable, "")):
            major, minor = map(int, filter(None, match.groups()))
            return found._replace(backend=backend, toolkit=f"{major}.{minor}")
    return found
