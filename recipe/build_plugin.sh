#!/usr/bin/env bash
set -euo pipefail
"$PYTHON" -m pip install . --no-deps --no-build-isolation --config-settings triarch.kernels=off
install -D -m644 -t "$PREFIX/share/cmake/Triarch" "$RECIPE_DIR/TriarchConfig.cmake" cmake/TriarchConfigVersion.cmake
