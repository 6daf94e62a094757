"""CMake's generator expressions, evaluated as far as they can be before CMake generates.

What cannot be known yet, such as a file's path, is kept for CMake. An unknown condition stays
beside the item that it guards. An unknown value stays within the item's text, sealed so that no
character of it can be taken for a comma, a quote or a space.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, Union

_TOKEN = re.compile(r"\$<|[>:,]|[^$>:,]+|\$")
_SEPARATOR = re.compile(r"(?<!\\);")
_SEALED = re.compile("\ue000([0-9a-f]*)\ue001")
_FALSE = re.compile(r"(?i:|0|off|no|false|n|ignore)|(.*-)?NOTFOUND", re.DOTALL)
_CHARACTERS = {"ANGLE-R": ">", "COMMA": ",", "SEMICOLON": ";", "QUOTE": '"'}
# These expressions only say how their content is used. Each maps to the number of parameters that
# come before the content.
_WRAPPERS = {"LINK_ONLY": 0, "COMPILE_ONLY": 0, "TARGET_OBJECTS": 0, "LINK_LIBRARY": 1}
_WRAPPERS.update(LINK_GROUP=1, REMOVE_DUPLICATES=0)
_TRANSPARENT = ("1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "TARGET_NAME")


class Expression(NamedTuple):
    """$<name> or $<name:parameter,...>."""

    name: Nodes
    parameters: tuple[Nodes, ...] | None


Nodes = tuple[Union[str, Expression], ...]


class Context(NamedTuple):
    """What evaluation knows. An expression that needs a field that is None stays unknown."""

    configuration: str | None = None
    language: str | None = None
    compilers: Mapping[str, tuple[str, str]] = {}  # language -> its compiler's id and version
    is_target: Callable[[str], bool] | None = None
    # This returns a target's unevaluated property, or the consuming target's if the name is empty.
    property_of: Callable[[str, str], str | None] | None = None
    open_properties: frozenset[tuple[str, ...]] = frozenset()  # those now being evaluated


class Item(NamedTuple):
    """An element of a list. It is present if each of the `conditions` evaluates to 1."""

    text: str
    conditions: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()  # such as LINK_ONLY


def is_true(value: str) -> bool:
    return not _FALSE.fullmatch(value)


def is_unknown(text: str) -> bool:
    """Returns whether an item's text holds an expression that only CMake can evaluate."""
    return "\ue000" in text


def sealed(expression: str) -> str:
    return f"\ue000{expression.encode(errors='surrogateescape').hex()}\ue001"


def unsealed(text: str) -> str:
    """Returns an item's text with its unknown parts as the project wrote them."""
    return _SEALED.sub(lambda found: bytes.fromhex(found[1]).decode(errors="surrogateescape"), text)


def literal(text: str) -> str:
    """Returns an item's text as an element of a list that CMake will evaluate."""
    escaped = re.sub(r"\$(?=<)|>", lambda c: "$<1:$>" if c[0] == "$" else "$<ANGLE-R>", text)
    return unsealed(escaped.replace(";", "\\;"))


def guarded(text: str, conditions: Sequence[str]) -> str:
    """Returns an expression that gives `text` under the conditions."""
    for condition in reversed(conditions):
        text = f"$<{condition}:{text}>"
    return text


@functools.cache
def parse(text: str) -> Nodes:
    """Parses text into nodes. As in CMake, an expression that is never closed is plain text."""
    stack: list[list[list[str | Expression]]] = [[[]]]  # the parts of each open expression
    for token in _TOKEN.findall(text):
        parts = stack[-1]
        if token == "$<":
            stack.append([[]])
        elif len(stack) > 1 and token == ">":
            name, *parameters = map(_merged, stack.pop())
            stack[-1][-1].append(Expression(name, tuple(parameters) or None))
        elif len(stack) > 1 and token == ("," if len(parts) > 1 else ":"):
            parts.append([])
        else:
            parts[-1].append(token)
    while len(stack) > 1:
        name, *parameters = map(_merged, stack.pop())
        stack[-1][-1] += ["$<", *name, *([":", *_joined(parameters)] if parameters else [])]
    return _merged(stack[0][0])


def _merged(nodes: Sequence[str | Expression]) -> Nodes:
    merged: list[str | Expression] = []
    for node in nodes:
        if isinstance(node, str) and merged and isinstance(merged[-1], str):
            merged[-1] += node
        elif node != "":
            merged.append(node)
    return tuple(merged)


def _joined(parameters: Sequence[Nodes]) -> Nodes:
    return _merged([node for nodes in parameters for node in (",", *nodes)][1:])


def written(nodes: Nodes, within: bool = False) -> str:
    """Returns text that parses to these nodes, even `within` another expression."""
    text = ""
    for node in nodes:
        if isinstance(node, str):
            text += node.replace(">", "$<ANGLE-R>").replace(",", "$<COMMA>") if within else node
        elif node.parameters is None:
            text += f"$<{written(node.name, True)}>"
        else:
            parameters = ",".join(written(nodes, True) for nodes in node.parameters)
            text += f"$<{written(node.name, True)}:{parameters}>"
    return text


def _known(nodes: Nodes) -> str | None:
    texts = [node for node in nodes if isinstance(node, str)]
    return "".join(texts) if len(texts) == len(nodes) else None


def _answer(name: str, values: list[str], context: Context) -> str | bool | None:
    """Evaluates an expression whose parameters are all known."""
    language, _, question = name.partition("_COMPILER_")
    compiler = context.compilers.get(language)
    if name in _CHARACTERS:
        return _CHARACTERS[name]
    if name == "BOOL":
        return is_true(",".join(values))
    if name == "NOT" and values in (["0"], ["1"]):
        return values == ["0"]
    if name in ("LOWER_CASE", "UPPER_CASE"):
        return (str.lower if name == "LOWER_CASE" else str.upper)(",".join(values))
    if name in ("STREQUAL", "IN_LIST") and len(values) == 2:
        return values[0] in (values[1].split(";") if name == "IN_LIST" else values[1:])
    if name == "JOIN" and values:
        return ",".join(values[1:]).join(filter(None, values[0].split(";")))
    if name == "CONFIG" and (configuration := context.configuration) is not None:
        return configuration.upper() in map(str.upper, values) if values else configuration
    if name == "COMPILE_LANGUAGE" and context.language is not None:
        return context.language in values if values else context.language
    if name == "COMPILE_LANG_AND_ID" and context.language is not None and values:
        compiler_id = context.compilers.get(context.language, ("", ""))[0]
        return values[0] == context.language and compiler_id in values[1:]
    if compiler and question == "ID":
        return compiler[0] in values if values else compiler[0]
    if compiler and question == "VERSION" and not values:
        return compiler[1]
    if name in ("TARGET_EXISTS", "TARGET_NAME_IF_EXISTS") and context.is_target and values:
        exists = context.is_target(values[0])
        return exists if name == "TARGET_EXISTS" else values[0] if exists else ""
    return None


def _evaluate_one(expression: Expression, context: Context) -> Nodes:
    named = evaluate(expression.name, context)
    name = _known(named)
    if name in ("0", "INSTALL_INTERFACE"):
        return ()
    parameters = [evaluate(nodes, context) for nodes in expression.parameters or ()]
    values = [_known(nodes) for nodes in parameters]
    if name in _TRANSPARENT:
        return _joined(parameters)
    if name == "IF" and len(values) == 3 and values[0] in ("0", "1"):
        return parameters[1 if values[0] == "1" else 2]
    if name in ("AND", "OR"):
        decisive, neutral = ("0", "1") if name == "AND" else ("1", "0")
        if decisive in values or set(values) <= {neutral}:
            return (decisive if decisive in values else neutral,)
    known = [value for value in values if value is not None]
    if name is not None and len(known) == len(values):
        if name == "TARGET_PROPERTY" and context.property_of and len(known) in (1, 2):
            text = context.property_of(known[0] if len(known) == 2 else "", known[-1])
            if tuple(known) in context.open_properties:  # CMake evaluates a cycle to nothing
                return ()
            if text is not None:
                opened = context.open_properties | {tuple(known)}
                return evaluate(parse(text), context._replace(open_properties=opened))
        if name in ("GENEX_EVAL", "TARGET_GENEX_EVAL"):
            return evaluate(parse(",".join(known[name != "GENEX_EVAL" :])), context)
        answer = _answer(name, known, context)
        if answer is not None:
            return (answer if isinstance(answer, str) else str(int(answer)),)
    return (Expression(named, None if expression.parameters is None else tuple(parameters)),)


def evaluate(nodes: Nodes, context: Context) -> Nodes:
    """Returns the nodes, with each expression whose value is known replaced by that value."""
    parts = ((node,) if isinstance(node, str) else _evaluate_one(node, context) for node in nodes)
    return _merged([node for part in parts for node in part])


def elements(nodes: Nodes) -> list[Nodes]:
    """Cuts a list at each semicolon that is outside every expression."""
    found: list[list[str | Expression]] = [[]]
    for node in nodes:
        first, *others = _SEPARATOR.split(node) if isinstance(node, str) else [node]
        found[-1].append(first)
        found += [[other] for other in others]
    return [element for element in map(_merged, found) if element]


def _items(nodes: Nodes, around: Item) -> Iterator[Item]:
    def under(condition: str) -> Item:
        return around._replace(conditions=(*around.conditions, condition))

    for element in elements(nodes):
        only = element[0]
        if len(element) == 1 and isinstance(only, Expression) and only.parameters:
            name, parameters = _known(only.name), only.parameters
            if name is None:
                yield from _items(_joined(parameters), under(written(only.name, True)))
                continue
            if name == "IF" and len(parameters) == 3:
                condition = written(parameters[0], True)
                yield from _items(parameters[1], under(condition))
                yield from _items(parameters[2], under(f"$<NOT:{condition}>"))
                continue
            if name in _WRAPPERS:
                wrapped = around._replace(wrappers=(*around.wrappers, name))
                for parameter in parameters[_WRAPPERS[name] :]:
                    yield from _items(parameter, wrapped)
                continue
        yield around._replace(text="".join(map(_text_of, element)))


def _text_of(node: str | Expression) -> str:
    return node.replace("\\;", ";") if isinstance(node, str) else sealed(written((node,)))


def items_of(nodes: Nodes, context: Context) -> list[Item]:
    return list(_items(evaluate(nodes, context), Item("")))


def items(text: str, context: Context) -> list[Item]:
    """Returns the elements that a CMake list may have."""
    if "$<" not in text:
        return [Item(part.replace("\\;", ";")) for part in _SEPARATOR.split(text) if part]
    return items_of(parse(text), context)
