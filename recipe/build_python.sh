#!/usr/bin/env bash
# Builds the extension behind triarch.kernels, against the installed libtriarch.
set -euo pipefail
# shellcheck disable=SC2086  # CMAKE_ARGS is a list of words
cmake -S csrc/python -B "build-python-$PY_VER" -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_PREFIX_PATH="$PREFIX" -DPython_EXECUTABLE="$PYTHON"
cmake --build "build-python-$PY_VER" --parallel "$CPU_COUNT"
cmake --install "build-python-$PY_VER" --prefix "$SP_DIR/triarch"
