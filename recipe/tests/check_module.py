"""The module loads with its run dependencies alone, and holds the declared code."""

import ctypes
import json
import subprocess
import sys

backend, declared = sys.argv[1:]
module = f"{sys.prefix}/lib/libtriarch_{backend}.so"
assert ctypes.CDLL(module).triarch_module
found = json.loads(subprocess.check_output(["triarch", "inspect", "--json", module]))
words = declared.split(",")
names = [word.removesuffix("+PTX").removesuffix("-real") for word in words]
assert found["architectures"] == [name for name in names if "compute_" not in name], found
if backend == "cuda":
    asked = [name for name, word in zip(names, words) if "+PTX" in word or "compute_" in word]
    with_ptx = asked or ([] if words[-1].endswith("-real") else names[-1:])
    assert set(found["ptx"]) == {name.replace("sm_", "compute_") for name in with_ptx}, found["ptx"]
