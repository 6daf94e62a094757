"""Decides which of a device source's options count, and which must be added to CMake's own."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from triarch._cmake.decisions.fitted_options import Fitted
from triarch._cmake.decisions.given_options import Given
from triarch._cmake.decisions.places import Place
from triarch._cmake.project.links import Conditions
from triarch._model.language import DeviceLanguage
from triarch._options.fitting import Words

# The order of these options matters, as a later one may undo an earlier one of another name, such
# as -fno-finite-math-only after -ffast-math.
_ORDER_MATTERS = re.compile(r"-[fmOW]|-Xcompiler|-Xarch_")


def _rank(given: Given, own: str) -> int:
    """Returns an option's weight: the more specific its language to the backend, the higher."""
    return 0 if given.is_default else 1 if given.language == "CXX" else 2 + (given.language == own)


def overridden(options: Sequence[Given], own: str) -> set[int]:
    """Returns the positions of the options that another one with the same subject replaces."""

    def covers(a: Given, b: Given) -> bool:
        return set(a.conditions) <= set(b.conditions)

    def outweighs(a: Given, b: Given) -> bool:
        are_rivals = "" != a.language != b.language != ""
        return are_rivals and covers(a, b) and _rank(a, own) > _rank(b, own)

    void: set[int] = set()
    in_force: dict[tuple[str, ...], list[int]] = {}
    for at, given in enumerate(options):
        earlier = in_force.setdefault(given.option.subject, []) if given.option.subject else []
        if any(outweighs(options[i], given) for i in earlier):
            void.add(at)
        else:
            void.update(i for i in earlier if covers(given, options[i]))
            earlier[:] = [*(i for i in earlier if i not in void), at]
    return void


def repeats_cmake(options: Sequence[Given]) -> set[int]:
    """Returns the positions of the options that repeat CMake's last option on the same subject."""
    last = {g.option.subject: g for g in options if g.arrives and g.option.subject}
    return {
        at
        for at, (option, _, _, arrives, *_) in enumerate(options)
        if not arrives
        and (same := last.get(option.subject))
        and (same.option.name, same.option.value) == (option.name, option.value)
        and not (same.conditions or same.place)
        and (option.name in ("-D", "-O", "-g") or not _ORDER_MATTERS.match(option.name))
    }


def additions(
    fitted: Sequence[Fitted], withheld: Collection[Place], defined: Collection[tuple[str, ...]]
) -> Iterator[tuple[Words, Conditions]]:
    """Returns what to put after CMake's own options, so that all count in the order given.

    `defined` has the subjects of the definitions that CMake itself passes.
    """
    is_out_of_order = False
    for given, words in fitted:
        is_added = not given.arrives or given.place in withheld
        order_matters = bool(words and _ORDER_MATTERS.match(words[0]))
        if is_added and given.option.name == "-D" and given.option.subject in defined:
            words = (f"-U{given.option.subject[1]}", *words)
        if words and (is_added or (is_out_of_order and order_matters)):
            is_out_of_order |= order_matters
            yield words, given.conditions


def needs_optimising(
    fitted: Sequence[Fitted], written_in: tuple[str, ...], language: DeviceLanguage
) -> bool:
    """Returns whether to add optimising flags, to match the source's native compiler.

    nvcc optimises device code in any configuration. hipcc and icpx do so unless given -O or -g.
    """
    levels = [f for f in fitted if any(word.startswith("-O") for word in f.given.option.words)]
    names = {f.given.option.name for f in fitted}
    if "CUDA" not in written_in:
        return not levels and not any(name.startswith("-g") for name in names)
    is_chosen = any(f.given.language == language.name and not f.given.is_default for f in levels)
    is_optimised = bool(levels) and levels[-1].words == ("-O3",) and not levels[-1].given.conditions
    return not (is_chosen or is_optimised or "-G" in names)
