"""Runs a module of the Triarch that belongs to this CMake package, with nothing installed."""

import importlib
import json
import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit(f"This is Python {sys.version.split()[0]}.")

package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
del sys.path[0]
with open(os.path.join(package, "detail", "layout.json"), encoding="utf-8") as file:
    places = [os.path.join(package, layout["python"]) for layout in json.load(file).values()]
# An editable install is in none of these places, and a plain import finds it.
found = (place for place in places if os.path.isfile(os.path.join(place, "_cmake", "__init__.py")))
folder = os.path.dirname(os.path.normpath(next(found, "")))

# Only triarch is imported with that folder first, as it may be another Python's site-packages.
sys.path.insert(0, folder)
import triarch  # noqa: E402, F401

del sys.path[0]
sys.path.append(folder)
sys.exit(importlib.import_module(f"triarch._cmake.{sys.argv[1]}").main(*sys.argv[2:]))
