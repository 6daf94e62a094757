"""The four backends."""

from __future__ import annotations

# In the order that settles a tie between vendors.
GPU_BACKENDS = ("cuda", "hip", "sycl")
BACKENDS = (*GPU_BACKENDS, "cpu")
ALIASES = {"rocm": "hip"}

VENDOR = {"cuda": "nvidia", "hip": "amd", "sycl": "intel"}
VENDOR_TITLE = {"cuda": "NVIDIA", "hip": "AMD", "sycl": "Intel"}
SORT_LIBRARY = {"cuda": "thrust", "hip": "rocthrust", "sycl": "onedpl", "cpu": "host"}
