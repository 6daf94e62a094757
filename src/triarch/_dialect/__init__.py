"""Generates the headers with which CUDA sources build for AMD, and HIP sources for NVIDIA."""

# These are the compiler options that each dialect needs in addition to its headers. CUDA sources
# often set a variable in one lane and pass it to a shuffle in all lanes. clang would treat that as
# undefined behaviour, and conclude that every lane sets the variable.
OPTIONS: dict[str, list[str]] = {"CUDA": ["-Xclang", "-no-enable-noundef-analysis"], "HIP": []}
