# One function for each toolchain of tools/toolchain.

# clang_for_hip VERSION SPEC...: creates $prefix.
clang_for_hip() {
    local version=$1
    shift
    conda_forge {clangxx,clang-tools,lld,llvm-tools,compiler-rt}="$version" \
        libstdcxx-devel_linux-64=14 libgcc-devel_linux-64=14 "$@"
}

# rocm_headers TREE CMAKE_PACKAGE...: copies headers and CMake files from Debian's /usr in TREE.
rocm_headers() {
    local usr=$1/usr package config
    shift
    cp -r "$usr/include" "$usr/share" "$prefix"
    for package in "$@"; do
        for config in "$usr"/lib/*-linux-gnu/cmake/"$package"/*.cmake; do
            # A runtime that is there already has its own list of its libraries.
            [[ $config == *-targets* && -e $prefix/lib/cmake/$package/${config##*/} ]] && continue
            # Debian's files sit one folder deeper, under the multiarch name.
            sed -e 's|lib/x86_64-linux-gnu|lib|g' -e '/_PREFIX.*ABSOLUTE/s|\.\./||' "$config" |
                awk '!(/^get_filename_component\([A-Z_]*PREFIX "\$\{[A-Z_]*PREFIX\}" PATH/ && !seen++)' |
                install -D -m 644 /dev/stdin "$prefix/lib/cmake/$package/${config##*/}"
        done
    done
}

# require_rocm HIP ROCPRIM CLANG: Debian's suites move, and each package at its own time.
require_rocm() {
    local hip rocprim clang
    hip=$(awk '/define HIP_VERSION_M(AJ|IN)OR/ { printf "%s%s", dot, $3; dot = "." }' "$prefix/include/hip/hip_version.h")
    rocprim=$(awk '/define ROCPRIM_VERSION_M(AJ|IN)OR/ { printf "%s%s", dot, $3; dot = "." }' \
        "$prefix/include/rocprim/rocprim_version.hpp")
    clang=$("$4" -dumpversion)
    [[ "$hip $rocprim ${clang%%.*}" == "$1 $2 $3" ]] ||
        fail "$name should be HIP $1 with rocPRIM $2 and clang $3, but the packages hold HIP $hip, rocPRIM $rocprim and clang $clang. Name other suites in tools/toolchains/recipes.sh."
}

# conda-forge has the compiler and the runtime, and no headers.
install_hip() {
    local suite
    suite=$(debian_suite libamdhip64-dev 6.4 forky sid)
    clang_for_hip 20 hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3 cmake ninja
    ln -sfn lib/amdgcn "$prefix/amdgcn"
    debian "$suite" download "$scratch/rocm" libamdhip64-dev librocprim-dev librocthrust-dev libhipcub-dev
    rocm_headers "$scratch/rocm" hip
    require_rocm 6.4 3.4 20 "$prefix/bin/clang++"
}

# Laid out as AMD's packages lay out /opt/rocm. Debian's libraries need a newer glibc than the host
# may have, so lib/ holds stubs to link with. The real ones are in opt/debian with their own glibc,
# and bin/with-runtime runs a program on them.
install_hip7() {
    local suite tree=$prefix/opt/debian library
    suite=$(debian_suite libamdhip64-dev 7.2 experimental sid forky)
    mkdir -p "$prefix"/{bin,lib,amdgcn}
    prefix=$prefix/lib/llvm clang_for_hip 22
    ln -s lib/llvm "$prefix/llvm"

    debian "$suite" download "$scratch/rocm" libamdhip64-{dev,7} libhiprtc{7,-builtins7} \
        libhsa-runtime{-dev,64-1} libamd-comgr{-dev,3} librocprim-dev librocthrust-dev libhipcub-dev \
        libhipblas{-dev,3,-common-dev} libhipfft{-dev,0} libhiprand{-dev,1} librocrand{-dev,1} \
        libhipsparse{-dev,4} libhipsolver{-dev,1} rocm-device-libs-22
    rocm_headers "$scratch/rocm" $(ls "$scratch"/rocm/usr/lib/*-linux-gnu/cmake)
    cp -r "$scratch/rocm/usr/lib/llvm-22/lib/clang/22/amdgcn/bitcode" "$prefix/amdgcn"
    for library in "$scratch"/rocm/usr/lib/*-linux-gnu/lib*.so*; do
        if [[ -L $library ]]; then
            cp -a "$library" "$prefix/lib"
        else
            "$prefix/llvm/bin/llvm-ifs" --strip-undefined --strip-needed \
                --output-elf="$prefix/lib/${library##*/}" "$library"
        fi
    done
    require_rocm 7.2 4.2 22 "$prefix/llvm/bin/clang++"

    debian "$suite" install "$tree" libamdhip64-7 libhiprtc7
    cp -a "$scratch/rocm/usr" "$tree"
    cat >"$prefix/bin/with-runtime" <<'EOT'
#!/bin/sh
lib=$(dirname "$(readlink -f "$0")")/../opt/debian/usr/lib/x86_64-linux-gnu
exec "$lib/ld-linux-x86-64.so.2" --library-path "$lib" "$@"
EOT
    chmod +x "$prefix/bin/with-runtime"
}

# A compiler for the headers of hip or hip7, and device libraries made with an LLVM no newer than it.
install_clang() {
    case $name in
    clang18)
        clang_for_hip 18
        debian trixie download "$scratch/bitcode" rocm-device-libs-17
        cp -r "$scratch"/bitcode/usr/lib/llvm-17/lib/clang/17/amdgcn "$prefix/lib"
        ;;
    clang23) debians_clang 23 ;;
    *) clang_for_hip "${name#clang}" rocm-device-libs=6.4.3 ;;
    esac
}

# For a version whose linker conda-forge does not have. It runs on the glibc that it came with.
debians_clang() {
    local tree=$prefix/opt/debian file
    local lib=$tree/usr/lib/x86_64-linux-gnu llvm=$tree/usr/lib/llvm-$1
    debian experimental install "$tree" {clang,clang-tools,lld,llvm}-"$1" libclang-rt-"$1"-dev
    prefix=$scratch/patchelf conda_forge patchelf
    for file in "$llvm"/bin/* "$lib"/lib{LLVM,clang-cpp}.so.* "$llvm"/lib/libclang-cpp.so.*; do
        [[ -f $file && ! -L $file && $(head -c4 "$file") == $'\177ELF' ]] || continue
        "$scratch/patchelf/bin/patchelf" --force-rpath --set-rpath "$lib:$llvm/lib" "$file"
        [[ $file == *.so.* ]] || "$scratch/patchelf/bin/patchelf" --set-interpreter "$lib/ld-linux-x86-64.so.2" "$file"
    done
    ln -s "$llvm/bin" "$prefix/bin"
}

# oneapi ICPX WHEEL...
oneapi() {
    conda_forge "dpcpp_linux-64=$1" "intel-opencl-rt=$1" cmake ninja
    # conda-forge's TBB needs a newer libstdc++ than most programs have loaded; Intel's own does not.
    python3 -m venv "$scratch/pip"
    "$scratch/pip/bin/pip" install --quiet --no-deps --ignore-installed --prefix "$prefix" "${@:2}"
}

install_sycl2024() { oneapi 2024.2 'onedpl-devel==2022.6.*' 'tbb==2021.13.*'; }

install_sycl() {
    oneapi 2025.3.2 onedpl-devel 'tbb==2022.3.*' {intel-openmp,mkl,mkl-include,onemkl-sycl-{include,blas,dft,rng,sparse,lapack}}'==2025.3.*'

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

cuda_13() {
    conda_forge 'cuda-version=13.*' cuda-{nvcc,profiler-api,cudart-static} cuda-{cudart,driver,nvrtc,nvtx}-dev \
        libcu{blas,fft,rand}-dev "$@"
}

install_cuda() { cuda_13; }

install_cudalibs() { cuda_13 libcu{sparse,solver}-dev; }

install_cuda12() { conda_forge cuda-version=12.9 cuda-nvcc cuda-cudart-dev cuda-cudart-static; }

install_cuda120() { conda_forge cuda-version=12.0 cuda-nvcc cuda-cudart-dev cuda-cudart-static; }

# Debian 12's, with the g++ that it picks by itself, moved from /usr to the prefix.
install_cuda11() {
    local tree=$scratch/cuda own=$prefix/lib/nvidia-cuda-toolkit/bin
    debian bookworm download "$tree" nvidia-cuda-toolkit libthrust-dev libcub-dev libcu++-dev libcudart11.0 \
        {g++,gcc,cpp}-11 libgcc-11-dev libstdc++-11-dev
    # Nearly all of this one is the maths libraries.
    (cd "$scratch" && debian_apt bookworm download nvidia-cuda-dev)
    dpkg --fsys-tarfile "$scratch"/nvidia-cuda-dev_*.deb |
        tar -x -C "$tree" --wildcards ./usr/include '*/libcuda[dr]*' '*/stubs/libcuda.so'
    mv "$tree/usr" "$prefix"
    sed -i "s|/usr/|$prefix/|" "$prefix/bin/nvcc"
    sed -i "1a PATH=$prefix/bin:\$PATH" "$own/gcc" "$own/g++"
    rm "$own/nvcc.profile"
    sed -e 's|nvidia-cuda-toolkit/libdevice|cuda/nvvm/libdevice|' -e "s|/usr/|$prefix/|g" \
        -e "s|^PATH.*|&$prefix/bin:|" -e "s|^#INCLUDES.*|INCLUDES += -I$prefix/include|" \
        "$tree/etc/nvcc.profile" >"$own/nvcc.profile"
    relink_gcc_libraries
}

# GCC's links to its own runtime libraries expect to be under /usr.
relink_gcc_libraries() {
    local link target
    find "$prefix/lib/gcc" -xtype l -name '*.so' -printf '%p\0%l\0' |
        while IFS= read -rd '' link && IFS= read -rd '' target; do
            ln -sf "/usr/lib/x86_64-linux-gnu/${target##*/}" "$link"
        done
}

# Debian 12's compilers that offload OpenMP, moved from /usr to the prefix.
install_openmp() {
    local tree=$scratch/openmp llvm
    debian bookworm download "$tree" {gcc,g++,gfortran,cpp}-12 lib{gcc,stdc++,gfortran}-12-dev \
        gcc-12-offload-{nvptx,amdgcn} {nvptx,amdgcn}-tools libgomp1 libgomp-plugin-{nvptx1,amdgcn1} \
        libgfortran5 libquadmath0 {clang,clang-tools,lld,llvm}-19 libomp{-19-dev,5-19} {llvm,lld}-13 \
        lib{llvm13,llvm19,clang-cpp19,clang-common-19-dev} libz3-4 libedit2 libxml2 libicu72
    mv "$tree/usr" "$prefix"
    relink_gcc_libraries
    ln -sf /usr/bin/ar "$prefix/bin/nvptx-none-ar"
    ln -sf /usr/bin/ranlib "$prefix/bin/nvptx-none-ranlib"
    # LLVM's programs look for their libraries in ../lib.
    for llvm in "$prefix"/lib/llvm-{13,19}/lib; do
        mkdir -p "$llvm"
        ln -sf "$prefix"/lib/x86_64-linux-gnu/lib{LLVM,z3,edit,xml2,icu}* "$llvm"
    done
}

install_mpi() { conda_forge mpich; }

install_conda() { conda_forge conda conda-build=26.3.0 python=3.12; }

install_rattler() { conda_forge rattler-build pixi conda-smithy; }

install_python39() { conda_forge python=3.9; }

install_ccache() { conda_forge ccache; }

install_buildtools() { conda_forge autoconf automake meson; }

install_checkers() { conda_forge actionlint pre-commit; }
