"""Detects the GPU, chooses the compiler and sort library for it, and tells the build."""


def __getattr__(name: str) -> str:
    """Returns `__version__`, which is read from a file only when it is asked for."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from triarch._system.locations import version

    return version()
