#!/usr/bin/env bash
set -euo pipefail
"$PYTHON" -m pip install . --no-deps --no-build-isolation --config-settings triarch.kernels=off
for name in TriarchConfig TriarchConfigVersion; do
    install -D -m644 "$RECIPE_DIR/TriarchConfig.cmake" "$PREFIX/share/cmake/Triarch/$name.cmake"
done
