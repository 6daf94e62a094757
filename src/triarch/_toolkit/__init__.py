"""A folder that is laid out as a CUDA toolkit and builds for AMD, and the nvcc in it."""
