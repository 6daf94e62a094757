#!/usr/bin/env python3
"""Prints csrc/api/vendor_places.hpp, from each backend's places.py."""

from __future__ import annotations

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))

from triarch._backends import GPU_BACKENDS

HEAD = """\
// Where each vendor's runtime is installed. Made by tools/make_vendor_places.py from places.py.
#pragma once

#include <initializer_list>

namespace triarch::impl::places {

using List = std::initializer_list<const char*>;

// clang-format off"""


def main() -> None:
    """Prints three lists for each backend."""
    print(HEAD)
    for name, backend in GPU_BACKENDS.items():
        for field in ("variables", "wheels", "usual"):
            words = ", ".join(map(json.dumps, getattr(backend.family.runtime, field)))
            print(f"inline const List {name}_{field} = {{{words}}};")
    print("// clang-format on\n\n}  // namespace triarch::impl::places")


if __name__ == "__main__":
    main()
