"""Stand-ins for the builds of PyTorch that are for GPUs."""

import importlib.util
import shutil
import sys
from pathlib import Path

from support.programs import run

# As PyTorch's own build for ROCm runs it. Its rules go by a file's place in PyTorch's sources.
_HIPIFY = """
import os, shutil, sys
from torch.utils.hipify import hipify_python
os.chdir(sys.argv[1])
os.makedirs("aten/src")
for name in {"ATen", "THC"} & set(os.listdir()):
    shutil.move(name, "aten/src")
folders = "c10/cuda aten/src/ATen/cuda aten/src/ATen/native/cuda aten/src/THC torch".split()
hipify_python.hipify(
    sys.argv[1], output_directory=sys.argv[1], includes=[f"{sys.argv[1]}/{f}/*" for f in folders],
    ignores=["*/hip/*"], show_progress=False, hip_clang_launch=True,
)
for name in os.listdir("aten/src"):
    shutil.move(f"aten/src/{name}", ".")
"""


def described(site, version="2.8.0", **toolkits):
    """Makes a PyTorch that has only the file which tells what it is built for."""
    lines = [f"__version__ = {version!r}"]
    lines += (f"{name}: Optional[str] = {toolkits.get(name)!r}" for name in ("cuda", "hip", "xpu"))
    (site / "torch").mkdir(parents=True, exist_ok=True)
    (site / "torch/version.py").write_text("\n".join(lines) + "\n")
    (site / "torch/__init__.py").write_text("raise AssertionError('PyTorch was imported')\n")
    return site


def for_rocm(real, site, hip):
    """Makes the headers of a PyTorch for ROCm from those of `real`, with that one's hipify."""
    version = (real / "version.py").read_text().partition("__version__ = '")[2].partition("+")[0]
    torch = described(site, f"{version}+rocm{hip}", hip=hip) / "torch"
    shutil.copytree(real / "include", torch / "include")
    shutil.copytree(real / "share/cmake/Torch", torch / "share/cmake/Torch")
    # A build of PyTorch generates this one, so its wheels for the CPU lack it.
    generated = torch / "include/c10/cuda/impl/cuda_cmake_macros.h"
    generated.write_text("#pragma once\n#define C10_CUDA_BUILD_SHARED_LIBS\n")
    alone = site / "hipify/torch/utils"  # so that the real PyTorch need not load
    shutil.copytree(real / "utils/hipify", alone / "hipify")
    (alone.parent / "__init__.py").touch()
    (alone.parent / "version.py").write_text(f"hip = {hip!r}\n")
    run(sys.executable, "-c", _HIPIFY, torch / "include", env={"PYTHONPATH": site / "hipify"})
    return site


def installed():
    """Returns the folder of the real PyTorch, which is for the CPU."""
    return Path(importlib.util.find_spec("torch").origin).parent
