"""The real ROCm 7.2, put together again the way that each distributor installs it."""

import os
import shutil
from pathlib import Path

PARTS = {
    "hip": ("include/hip", "share/hip"),
    "rocthrust": ("include/thrust",),
    "rocprim": ("include/rocprim",),
}


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


class Rocm:
    def __init__(self, root):
        self.root = Path(root)

    def compiler(self, prefix):
        """clang knows where it is by its real path, so that one file is a copy."""
        llvm = self.root / "lib/llvm"
        (prefix / "bin").mkdir(parents=True)
        shutil.copy(llvm / "bin/clang", prefix / "bin/clang")
        link(prefix / "bin/clang++", "clang")
        for name in ("lld", "ld.lld", "clang-offload-bundler", "llvm-ar", "llvm-ranlib"):
            link(prefix / "bin" / name, llvm / "bin" / name)
        for entry in [
            *llvm.glob("lib/*.so*"),
            *llvm.glob("lib/clang/*/include"),
            *llvm.glob("lib/clang/*/lib/*"),
        ]:
            link(prefix / entry.relative_to(llvm), entry)

    def device_libraries(self, folder):
        link(folder, self.root / "amdgcn/bitcode")

    def headers(self, prefix, *parts):
        for path in (path for part in parts or PARTS for path in PARTS[part]):
            link(prefix / path, self.root / path)

    def libraries(self, prefix, lib="lib"):
        """HIP's runtime and what its CMake package asks for."""
        for library in self.root.glob("lib/*.so*"):
            link(prefix / lib / library.name, library)
        link(prefix / "include/hsa", self.root / "include/hsa")
        # Debian's own files, where the folder is Debian's.
        debian = self.root / "opt/debian/usr" / lib / "cmake"
        packages = debian if "-linux-gnu" in lib else self.root / "lib/cmake"
        for file in packages.glob("*/*.cmake"):
            copy = prefix / lib / "cmake" / file.relative_to(packages)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(file.read_text().replace("}/lib/lib", f"}}/{lib}/lib"))

    def all_in(self, prefix):
        """As AMD's packages do."""
        self.compiler(prefix / "lib/llvm")
        link(prefix / "llvm", "lib/llvm")
        link(prefix / "bin/amdclang++", "../lib/llvm/bin/clang++")
        self.device_libraries(prefix / "lib/llvm/lib/clang/22/lib/amdgcn/bitcode")
        link(prefix / "amdgcn", "lib/llvm/lib/clang/22/lib/amdgcn")
        self.headers(prefix)
        self.libraries(prefix)

    @property
    def multiarch(self):
        return os.path.basename(next(self.root.glob("opt/debian/usr/lib/*-linux-gnu")))
