"""The headers with which sources in one vendor's spelling build for the other."""

# What a device source in each spelling is compiled with, beside the headers. CUDA's sources set a
# variable in one lane and pass it to a shuffle in all. clang would take that for undefined, and
# conclude that every lane sets it.
OPTIONS: dict[str, list[str]] = {"CUDA": ["-Xclang", "-no-enable-noundef-analysis"], "HIP": []}
