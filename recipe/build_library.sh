#!/usr/bin/env bash
# Builds the core, or one backend's module.
set -euo pipefail

options=(-DTRIARCH_BUILD_BENCHMARKS=OFF -DCMAKE_INSTALL_RPATH_USE_LINK_PATH=OFF)
part=core target=triarch
if [[ $TRIARCH_BACKEND != cpu ]]; then
    part=module target=triarch_$TRIARCH_BACKEND
    options+=("-DTRIARCH_ARCH=${TRIARCH_PACKAGE_ARCH//,/;}")
fi
[[ -z ${ROCM_PREFIXES:-} ]] || export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-$PREFIX}:$ROCM_PREFIXES
# Assertions name their files.
[[ -z ${ROCM_PATH:-} ]] || export HIPFLAGS="-ffile-prefix-map=$ROCM_PATH=rocm -ffile-prefix-map=$SRC_DIR=triarch"
onedpl=${DPL_ROOT:-${CMPLR_ROOT:-}}
[[ -z $onedpl ]] || export SYCLFLAGS="-ffile-prefix-map=$onedpl=onedpl -ffile-prefix-map=$SRC_DIR=triarch"

# shellcheck disable=SC2086  # CMAKE_ARGS is a list of words
cmake -B "build-$part" -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib "${options[@]}"
cmake --build "build-$part" --target "$target" --parallel "$CPU_COUNT"
cmake --install "build-$part" --component "$part"
