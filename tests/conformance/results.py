"""Compares a conformance program's output with the record. programs/harness.hpp has its format."""

import math
import re
from typing import NamedTuple


class Check(NamedTuple):
    type: str
    ulps: int
    absolute: float
    results: list


def parse(lines):
    checks = {}
    for line in lines:
        name, type_, ulps, absolute, results = line.split("\t")
        # The formatter may change the spaces in an expression.
        name = "".join(name.split())
        assert name not in checks, f"two checks are called {name}"
        checks[name] = Check(
            type_, int(ulps), float(absolute), [int(x, 16) for x in results.split()]
        )
    return checks


def real(type_, bits):
    """A floating-point number's value, and its place among the numbers of its format."""
    exponent_bits, fraction_bits = map(int, re.fullmatch(r"e(\d+)m(\d+)", type_).groups())
    negative, place = divmod(bits, 1 << exponent_bits + fraction_bits)
    exponent, fraction = divmod(place, 1 << fraction_bits)
    if exponent == (1 << exponent_bits) - 1:
        size = math.nan if fraction else math.inf
    else:
        scale = max(exponent, 1) - (1 << exponent_bits - 1) + 1 - fraction_bits
        size = math.ldexp(fraction + (bool(exponent) << fraction_bits), scale)
    return (-size, -place) if negative else (size, place)


def agree(check, recorded, got):
    """NaN, and the sign of a zero, are never a matter of accuracy."""
    if recorded == got or not (check.ulps or check.absolute):
        return recorded == got
    (first, first_place), (second, second_place) = real(check.type, recorded), real(check.type, got)
    if math.isnan(first) or math.isnan(second) or (first == second and not check.absolute):
        return False
    return abs(first_place - second_place) <= check.ulps or abs(first - second) <= check.absolute


def differences(recorded_lines, lines):
    """A sentence for each check that is not as it was recorded."""
    record, checks = parse(recorded_lines), parse(lines)
    found = [f"{name} did not run" for name in record.keys() - checks.keys()]
    for name, check in checks.items():
        old = record.get(name)
        if not old or (old[:3], len(old.results)) != (check[:3], len(check.results)):
            found.append(f"{name} is not in the record with this type and bound")
            continue
        pairs = enumerate(zip(old.results, check.results))
        wrong = [
            f"[{n}] {got:x} for {want:x}" for n, (want, got) in pairs if not agree(check, want, got)
        ]
        if wrong:
            found.append(f"{name}: {len(wrong)} differ, as in {', '.join(wrong[:4])}")
    return found
