"""Reads a list of architectures as people type it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from triarch._backends import GPU_BACKENDS
from triarch._model.arch import Arch, chip_suggestion
from triarch._model.errors import TriarchError

_KEYWORDS = {"native": "native", "auto": "native", "all": "all", "all-major": "all"}
_BRANDS = ("nvidia", "tesla", "geforce", "amd", "instinct", "radeon", "intel")
_LONGEST_CARD_NAME = 5


class ArchList(NamedTuple):
    """A parsed list. `backend` is None if it holds only `native` or `all`."""

    backend: str | None
    architectures: tuple[Arch, ...]
    keywords: frozenset[str]  # `native`, and the names of groups


def _squash(words: Iterable[str]) -> str:
    words = [word.lower() for word in words]
    while len(words) > 1 and words[0] in _BRANDS:
        del words[0]
    return re.sub(r"[-_]", "", "".join(words))


def _cards() -> dict[str, list[tuple[str, Arch]]]:
    cards: dict[str, list[tuple[str, Arch]]] = {}
    for backend in GPU_BACKENDS.values():
        for name, titles in backend.arch.CARDS.items():
            for title in titles.split(","):
                cards.setdefault(_squash(title.split()), []).append((backend.name, Arch(name)))
    return cards


def _read_word(word: str, origin: str) -> tuple[str, Arch]:
    for backend in GPU_BACKENDS.values():
        arch = backend.arch.read(word.lower())
        if arch:
            return backend.name, arch
    known = [*_KEYWORDS]
    for backend in GPU_BACKENDS.values():
        known += [*backend.arch.KNOWN, *",".join(backend.arch.CARDS.values()).split(",")]
    # A bare number is NVIDIA's, so another vendor's needs its prefix.
    prefixed = [name for name in known if re.sub(r"^[a-z]+(?=[0-9])", "", name) == word.lower()]
    nearest = f"sm_{word}" if re.fullmatch(r"[0-9.]{1,3}", word) else word
    raise TriarchError(
        f"'{word}' in {origin} is not an architecture.",
        f"Did you mean {prefixed[0]}?" if prefixed else chip_suggestion(nearest, known),
        "Write names such as sm_90, gfx942, gfx90a:xnack+ or pvc, a card such as H100 or "
        "MI300X, native, or all.",
    )


def _respelt(word: str, setting: str) -> list[str]:
    others = (backend.arch.respell(word.lower(), setting) for backend in GPU_BACKENDS.values())
    return next(filter(None, others), [word])


def _group(word: str) -> str | None:
    return next((name for name, gpu in GPU_BACKENDS.items() if gpu.arch.group(word)), None)


class _Entry(NamedTuple):
    words: str  # the text that parses to this entry
    backend: str | None
    arch: Arch | None = None
    keyword: str = ""


def _entries(text: str, origin: str, setting: str) -> Iterator[_Entry]:
    cards = _cards()
    for part in re.split(r"[,;]", text):
        words = [new for word in part.split() for new in _respelt(word, setting)]
        while words:
            lengths = range(min(_LONGEST_CARD_NAME, len(words)), 0, -1)
            length = next((n for n in lengths if _squash(words[:n]) in cards), 0)
            first = words[0].lower()
            if length:
                yield from (_Entry(a.name, b, a) for b, a in cards[_squash(words[:length])])
            elif first in _KEYWORDS:
                yield _Entry(words[0], None, keyword=_KEYWORDS[first])
            elif owner := _group(first):
                yield _Entry(words[0], owner, keyword=first)
            else:
                yield _Entry(words[0], *_read_word(words[0], origin))
            del words[: length or 1]


def by_vendor(text: str, origin: str) -> dict[str, str]:
    """Returns a list of architectures for each backend that the text names, in backend order."""
    entries = list(_entries(text, origin, ""))
    return {
        name: ";".join(entry.words for entry in entries if entry.backend in (name, None))
        for name in GPU_BACKENDS
        if any(entry.backend == name for entry in entries)
    }


def parse(text: str, origin: str, setting: str = "") -> ArchList:
    """Parses a list that is separated by spaces, commas or semicolons.

    `origin` says where the text came from, and `setting` names the variable.
    """
    entries = list(_entries(text, origin, setting))
    if not entries:
        raise TriarchError(f"{origin} is '{text}', which names no architecture.", "Unset it.")
    one_of_each = {e.backend: e.arch.name if e.arch else e.words for e in entries if e.backend}
    if len(one_of_each) > 1:
        mixed = " and ".join(
            f"{a} ({GPU_BACKENDS[b].vendor.title})" for b, a in one_of_each.items()
        )
        raise TriarchError(
            f"{origin} mixes vendors: {mixed}.",
            "A build tree is for one vendor, so use one for each. A wheel can hold several.",
        )
    found = (entry.arch for entry in entries if entry.arch)
    backend = next(iter(one_of_each), None)
    architectures = GPU_BACKENDS[backend].merged(found) if backend else ()
    return ArchList(backend, architectures, frozenset(e.keyword for e in entries if e.keyword))
