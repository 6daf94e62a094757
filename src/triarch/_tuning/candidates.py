"""What the tuner tries: each compile profile with each run profile and knob setting."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from triarch._model.errors import TriarchError
from triarch._planning.profiles import Profiles
from triarch._planning.resolve import split_profiles
from triarch._tuning import arithmetic


class Knob(NamedTuple):
    """One of the application's settings. `joiner` is empty for an environment variable."""

    name: str
    joiner: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Knob:
        found = re.fullmatch(r"(-[^\s=]+|[A-Za-z_]\w*(?==))(=| +)(.+)", text.strip())
        if not found:
            raise TriarchError(
                f"cannot read the knob '{text}'.",
                "Write it as '--ps-freq 1,2', as --size=8,16, or for a variable as THREADS=2,4.",
            )
        joiner = found[2][0] if found[1].startswith("-") else ""
        return cls(found[1], joiner, tuple(dict.fromkeys(v.strip() for v in found[3].split(","))))

    def words(self, value: str) -> list[str]:
        return [self.name, value] if self.joiner == " " else [f"{self.name}={value}"]


@dataclass
class Candidate:
    compile: str
    run: str
    knobs: tuple[str, ...]  # each as the user would write it
    arguments: list[str]
    variables: dict[str, str]
    changes: frozenset[str] = frozenset()  # how it differs from the reference (the first one)
    seconds: list[float] = field(default_factory=list)
    rejection: str = ""

    @property
    def name(self) -> str:
        return ", ".join((self.compile, self.run, *self.knobs))


def doubts(names: list[str], part: str, known: Profiles, backend: str) -> dict[str, str]:
    """Returns the profiles that may change results, each with the flag or variable at fault."""
    found = {}
    for name in names:
        settings = known.settings(split_profiles(name), backend, "the profiles to try")
        if word := arithmetic.doubtful(part, getattr(settings, part)):
            found[name] = word
    return found


def distinct(
    names: list[str], part: str, known: Profiles, backend: str
) -> tuple[list[str], list[str]]:
    """Returns the profiles that differ in `part` (flags or variables), and notes on duplicates."""
    kept: dict[str, object] = {}
    notes = []
    for name in names:
        settings = getattr(
            known.settings(split_profiles(name), backend, "the profiles to try"), part
        )
        same = next((other for other, its in kept.items() if its == settings), None)
        if same is None:
            kept[name] = settings
        else:
            notes.append(f"On {backend}, {name} is the same as {same}, so it is not tried.")
    return list(kept), notes


def combine(
    compiles: list[str], runs: list[str], knobs: list[Knob], known: Profiles, backend: str
) -> list[Candidate]:
    candidates = []
    for built, run, *values in itertools.product(compiles, runs, *(k.values for k in knobs)):
        chosen = list(zip(knobs, values))
        candidates.append(
            Candidate(
                built,
                run,
                tuple(" ".join(knob.words(value)) for knob, value in chosen),
                [word for knob, value in chosen if knob.joiner for word in knob.words(value)],
                {
                    **known.settings(split_profiles(run), backend, "--run").variables,
                    **{knob.name: value for knob, value in chosen if not knob.joiner},
                },
            )
        )

    def parts(candidate: Candidate) -> frozenset[str]:
        return frozenset((f"compile {candidate.compile}", f"run {candidate.run}", *candidate.knobs))

    for candidate in candidates:
        candidate.changes = parts(candidate) - parts(candidates[0])
    return candidates
