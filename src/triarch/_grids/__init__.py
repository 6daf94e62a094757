"""Which kernels need a uniform grid: declaring it, building it, proving it and finding it out."""
