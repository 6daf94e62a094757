"""Extracts from a compiler's arguments the linker arguments that decide which files are read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from triarch._linking import response_files


class Kind(Enum):
    FILE = auto()
    LIBRARY = auto()
    FOLDER = auto()
    SCRIPT = auto()
    SYSROOT = auto()
    FORMAT = auto()
    STATIC = auto()
    DYNAMIC = auto()
    PUSH_STATE = auto()
    POP_STATE = auto()


class Argument(NamedTuple):
    kind: Kind
    value: str = ""


# The compilers' options whose value is the next word.
_COMPILERS_WITH_VALUE = frozenset(
    """-o -x -e -u -z -B -D -U -I -J -MF -MT -MQ -include -imacros -isystem -iquote -idirafter
    -isysroot -mllvm -module -rpath -specs -target -wrapper -dumpbase -dumpdir --output --param
    --config --entry -l -L -T --sysroot --for-linker""".split()
)
_STEERING = tuple(
    """-L -B -Wl, -Xlinker -m32 -m64 -mx32 -specs -target --config --for-linker --gcc- --specs
    --sysroot --target""".split()
)

# The linker takes a long option after one dash or two, so these tables have the names alone.
_SWITCHES = {
    **dict.fromkeys(("Bstatic", "dn", "non_shared", "static"), Kind.STATIC),
    **dict.fromkeys(("r", "i", "Ur", "relocatable"), Kind.STATIC),
    **dict.fromkeys(("Bdynamic", "dy", "call_shared"), Kind.DYNAMIC),
    "push-state": Kind.PUSH_STATE,
    "pop-state": Kind.POP_STATE,
}
_WITH_VALUE = {
    **dict.fromkeys(("l", "library"), Kind.LIBRARY),
    **dict.fromkeys(("L", "library-path"), Kind.FOLDER),
    **dict.fromkeys(("T", "script", "dT", "default-script"), Kind.SCRIPT),
    **dict.fromkeys(("b", "format"), Kind.FORMAT),
    "sysroot": Kind.SYSROOT,
}
_WITH_OTHER_VALUE = frozenset(
    """A F G I P R Y c e f h m o u y z Map Tbss Tdata Ttext Ttext-segment audit auxiliary defsym
    depaudit dependency-file dynamic-linker dynamic-list entry exclude-libs export-dynamic-symbol
    export-dynamic-symbol-list filter fini init just-symbols mri-script oformat out-implib output
    plugin plugin-opt require-defined retain-symbols-file rpath rpath-link soname
    symbol-ordering-file trace-symbol undefined version-script wrap""".split()
)


def _options(words: Iterable[str]) -> Iterator[list[str]]:
    """Yields a compiler's options, each with the next word if that is its value."""
    rest = iter(words)
    for word in rest:
        has_value = word in _COMPILERS_WITH_VALUE or word.startswith("-X")
        yield [word, next(rest, "")] if has_value else [word]


def _passed_on(words: Iterable[str]) -> list[str]:
    """Returns the words that the compiler hands to the linker, its own -static and -L first."""
    first: list[str] = []
    later: list[str] = []
    for word, *value in _options(words):
        if word.startswith("-Wl,"):
            later += word.split(",")[1:]
        elif word in ("-Xlinker", "--for-linker"):
            later += value
        elif word.startswith("--for-linker="):
            later.append(word.partition("=")[2])
        elif word in ("-static", "--static", "-static-pie", "-r"):
            first.append("-static")
        elif word.startswith("-L"):
            first += [word, *value]
        elif word.startswith(("-l", "-T", "--sysroot")) or not word.startswith("-"):
            later += [word, *value]
    return [*first, *later]


def of_linker(words: Iterable[str]) -> Iterator[Argument]:
    """Yields the arguments in a linker's command, given the words after its name."""
    rest = response_files.expand(words)
    for word in rest:
        name, has_value, value = word.lstrip("-").partition("=")
        if not word.startswith("-"):
            yield Argument(Kind.FILE, word)
        elif name in _SWITCHES:
            yield Argument(_SWITCHES[name])
        elif name in _WITH_VALUE and not (has_value and len(name) == 1):
            yield Argument(_WITH_VALUE[name], value if has_value else next(rest, ""))
        elif name in _WITH_OTHER_VALUE:
            if not has_value:
                next(rest, "")
        elif word[1:2] in ("l", "L", "T") or word == "-bbinary":
            yield Argument(_WITH_VALUE[word[1]], word[2:])


def of_compiler(words: Iterable[str]) -> list[Argument]:
    """Returns the linker's arguments, given a compiler's words with response files expanded.

    `words` does not include the compiler's name.
    """
    return list(of_linker(_passed_on(words)))


def steering_the_search(words: Iterable[str]) -> list[str]:
    """Returns the compiler's words that decide in which folders its linker looks."""
    return [word for each in _options(words) if each[0].startswith(_STEERING) for word in each]
