"""Turns a kernel's symbol into the name that it has in the source."""

from __future__ import annotations

import re

from triarch._inspect.demangle import demangle

_NESTED = re.compile(r"<[^<>]*>|\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]")


def _masked(text: str) -> str:
    """Returns the text with every pair of brackets, and what it holds, turned into # signs."""
    text = re.sub(r"(?<=\))(<<|>>|<=|>=|<|>)(?=\()|->", lambda sign: "#" * len(sign[0]), text)
    while (inner := _NESTED.sub(lambda found: "#" * len(found[0]), text)) != text:
        text = inner
    return text


def _leading_identifiers(symbol: str) -> str:
    """Extracts the name from a symbol that is too new for the C++ runtime's demangler."""
    parts: list[str] = []
    rest = symbol.removeprefix("_Z")
    nested, rest = rest.startswith("N"), rest.removeprefix("N")
    while (length := re.match(r"L?([0-9]+)", rest)) and (nested or not parts):
        end = length.end() + int(length[1])
        parts.append(rest[length.end() : end])
        rest = rest[end:]
    return "::".join(part for part in parts if not part.startswith("_GLOBAL__N")) or symbol


def instance_name(symbol: str) -> str:
    """Returns a name such as sim::scale<float>: no return type, parameters or unnamed namespace."""
    symbol = symbol.partition(".")[0]  # -fgpu-rdc adds a suffix to file-local kernels
    text = demangle(symbol)
    if text == symbol:
        return _leading_identifiers(symbol) if symbol.startswith("_Z") else symbol
    text = re.sub(r"\(anonymous namespace\)::|\[abi:\w+\]", "", text)
    depth, end = 0, len(text)
    while end and (depth or end == len(text)):
        end -= 1
        depth += {")": 1, "(": -1}.get(text[end], 0)
    return text[_masked(text[:end]).rfind(" ") + 1 : end]


def source_name(symbol: str) -> str:
    """Returns a name such as sim::scale, which covers every instance of a template."""
    return _masked(instance_name(symbol)).replace("#", "")


def canonical(name: str) -> str:
    """Returns the spelling in which names are compared."""
    return re.sub(r"\s+", "", name).removeprefix("::")
