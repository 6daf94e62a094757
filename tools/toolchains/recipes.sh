# One function for each toolchain of tools/toolchain.

# conda-forge has the compiler and the runtime; the headers and CMake files come from Debian's SUITE.
rocm_with_headers_of() {
    conda_forge hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3 clangxx=20 clang-tools=20 lld=20 \
        llvm-tools=20 compiler-rt=20 libstdcxx-devel_linux-64=14 libgcc-devel_linux-64=14 cmake ninja
    ln -sfn lib/amdgcn "$prefix/amdgcn"

    local tree=$scratch/rocm config
    debian "$1" download "$tree" libamdhip64-dev librocprim-dev librocthrust-dev
    cp -r "$tree/usr/include" "$tree/usr/share" "$prefix"
    mkdir -p "$prefix/lib/cmake/hip"
    for config in "$tree"/usr/lib/*/cmake/hip/hip-config*.cmake; do
        # Debian's files sit one folder deeper, under the multiarch name.
        sed -e 's|lib/x86_64-linux-gnu|lib|g' -e '/PACKAGE_PREFIX_DIR.*ABSOLUTE/s|\.\./||' \
            "$config" >"$prefix/lib/cmake/hip/${config##*/}"
    done
}

install_hip() { rocm_with_headers_of forky; }

install_hip5() {
    rocm_with_headers_of trixie
    # Its headers do not match its runtime. This file makes that a warning, not an error.
    mkdir -p "$prefix/share/triarch"
    touch "$prefix/share/triarch/compile-only"
}

install_sycl() {
    conda_forge dpcpp_linux-64=2025.3.2 intel-opencl-rt cmake ninja
    # conda-forge's TBB needs a newer libstdc++ than most programs have loaded; Intel's own does not.
    python3 -m venv "$scratch/pip"
    "$scratch/pip/bin/pip" install --quiet --no-deps --ignore-installed --prefix "$prefix" \
        onedpl-devel 'tbb==2022.3.*'

    # This ocloc needs a newer glibc than the host may have, so it runs on the one it came with.
    local tree=$prefix/opt/ocloc ocloc
    debian forky install "$tree" intel-ocloc intel-opencl-icd
    ocloc=$(find "$tree/usr/bin" -name 'ocloc*' -type f -printf '%f\n' | sed -n 1p)
    [[ -n $ocloc ]] || fail "Debian's intel-ocloc holds no ocloc program."
    cat >"$prefix/bin/ocloc" <<EOT
#!/bin/sh
tree=\$(dirname "\$(readlink -f "\$0")")/../opt/ocloc/usr
lib=\$tree/lib/x86_64-linux-gnu
exec "\$lib/ld-linux-x86-64.so.2" --library-path "\$lib:\$lib/intel-opencl" "\$tree/bin/$ocloc" "\$@"
EOT
    chmod +x "$prefix/bin/ocloc"
}

install_cuda() { conda_forge 'cuda-version=13.*' cuda-nvcc cuda-cudart-dev cuda-cudart-static; }

install_cuda12() { conda_forge cuda-version=12.9 cuda-nvcc cuda-cudart-dev cuda-cudart-static; }

install_conda() { conda_forge conda conda-build=26.3.0 python=3.12; }

install_python39() { conda_forge python=3.9; }
