"""The module loads with its run dependencies alone, and holds the declared code."""

import ctypes
import json
import subprocess
import sys

backend, declared = sys.argv[1], sys.argv[2].split(",")
module = f"{sys.prefix}/lib/libtriarch_{backend}.so"
assert ctypes.CDLL(module).triarch_module
found = json.loads(subprocess.check_output(["triarch", "inspect", "--json", module]))
assert found["architectures"] == [name for name in declared if "compute_" not in name], found
if backend == "cuda":
    assert found["ptx"][-1] == declared[-1].replace("sm_", "compute_").rstrip("af"), found["ptx"]
