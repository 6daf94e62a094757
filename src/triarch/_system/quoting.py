"""Quotes text so that CMake takes it literally."""

from __future__ import annotations


def cmake_text(text: str) -> str:
    """Returns the text as a bracket argument, in which CMake expands and escapes nothing."""
    fence = "="
    while f"]{fence}" in text:
        fence += "="
    # CMake drops a newline that directly follows the opening bracket.
    lead = "\n" if text.startswith(("\n", "\r\n")) else ""
    return f"[{fence}[{lead}{text}]{fence}]"


def cmake_error(error: Exception) -> str:
    """Returns the error with each line indented, as CMake's message() rewraps other lines."""
    return " " + str(error).replace("\n", "\n ")
