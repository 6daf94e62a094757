"""What the device compilers that are built on clang have in common."""

from __future__ import annotations

STRICT_OPTIONS = ("-Werror=unknown-warning-option", "-Werror=ignored-optimization-argument")


def host_option(option: str) -> list[list[str]]:
    """These make objects that only clang could link: of bitcode, or in need of its runtimes."""
    if option.startswith(("-flto", "-ffat-lto")) or option in ("--coverage", "-fprofile-arcs"):
        return []
    return [[option], ["-Xarch_host", option]]
