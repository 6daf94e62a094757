"""Runs a module of the Triarch that belongs to this CMake package, with nothing installed."""

import importlib
import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("It is older than that.")

package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
del sys.path[0]
# An installed tree, a checkout and a wheel. An editable install is found by the import alone.
for place in ("python", "../src", "../.."):
    if os.path.isfile(os.path.join(package, place, "triarch", "_cmake", "plan.py")):
        folder = os.path.normpath(os.path.join(package, place))
        break
else:
    folder = ""

# Only the package is taken from that folder: a site-packages may be another Python's.
sys.path.insert(0, folder)
import triarch  # noqa: E402, F401

del sys.path[0]
sys.path.append(folder)
sys.exit(importlib.import_module(f"triarch._cmake.{sys.argv[1]}").main(*sys.argv[2:]))
