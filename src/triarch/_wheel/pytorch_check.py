"""Compares the PyTorch that a wheel was built for with the one that is installed on import."""

from __future__ import annotations

import functools
import importlib
import os
import re
from typing import Any

from triarch._backends import pytorch
from triarch._model.pytorch import PyTorch
from triarch._wheel import check_level
from triarch._wheel.contents import WHEEL

_FIX = "Install that PyTorch, or build the wheel again with pip's --no-build-isolation."


def _title(torch: PyTorch) -> str:
    gpus = f"{torch.backend} {torch.toolkit}" if torch.backend else "the CPU"
    abi = "" if torch.cxx11_abi else ", with the old C++ ABI"
    return f"PyTorch {torch.version} (for {gpus}{abi})"


def _abi_version(torch: PyTorch) -> str:
    """Returns the ABI's version. Patch releases share one, and each nightly build has its own."""
    version = torch.version.partition("+")[0]
    return version.rpartition(".")[0] if re.fullmatch(r"\d+\.\d+\.\d+", version) else torch.version


def suits(record: dict[str, Any], here: PyTorch) -> bool:
    """Returns whether a build suits this PyTorch. `record` is from `merge.pytorch_record`."""
    built = PyTorch("", **record["built"])
    toolkits = {(torch.backend, torch.toolkit.partition(".")[0]) for torch in (built, here)}
    if record["uses_gpus"] and len(toolkits) > 1:
        return False
    abis = {(_abi_version(torch), torch.cxx11_abi) for torch in (built, here)}
    return record["is_stable"] or len(abis) == 1


def _report(record: dict[str, Any], found: str) -> None:
    built = _title(PyTorch("", **record["built"]))
    message = f"{WHEEL['project']} is built for {built}, and this Python has {found}."
    check_level.report(message, check_level.chosen(WHEEL["check"]), _FIX)


@functools.cache
def check_version() -> PyTorch | None:
    """Checks the builds against the installed PyTorch and returns it, without importing it."""
    here = pytorch.read(pytorch.installed_folder())
    for record in (build["torch"] for build in WHEEL["builds"].values() if "torch" in build):
        if here and not suits(record, here):
            _report(record, _title(here))
    return here


def load(record: dict[str, Any]) -> None:
    """Imports PyTorch, as the wheel's binaries can find its libraries only once they are loaded."""
    here = check_version()
    try:
        importlib.import_module("torch")
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        _report(record, "none")
    if here and here.version != record["built"]["version"] and suits(record, here):
        import ctypes

        # libtorch_python depends on all of PyTorch's libraries, so a lookup in it searches them
        # all.
        library = ctypes.CDLL(os.path.join(here.folder, "lib/libtorch_python.so"))
        for symbol in [name for name in record["symbols"] if not hasattr(library, name)][:1]:
            _report(record, f"{_title(here)}, which lacks {symbol}")
