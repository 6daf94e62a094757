"""Keeps text as text in CMake code."""

from __future__ import annotations


def cmake_text(text: str) -> str:
    """A bracket argument, in which CMake expands and escapes nothing."""
    fence = "="
    while f"]{fence}" in text:
        fence += "="
    # CMake drops a newline that directly follows the opening bracket.
    lead = "\n" if text.startswith(("\n", "\r\n")) else ""
    return f"[{fence}[{lead}{text}]{fence}]"


def cmake_error(error: Exception) -> str:
    """For message(), which rewraps lines unless they are indented."""
    return " " + str(error).replace("\n", "\n ")
