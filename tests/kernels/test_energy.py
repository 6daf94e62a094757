"""lulesh_energy against NumPy, zone by zone."""

import numpy as np
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("kernels")]

NAMES = "e_old delvc p_old q_old work comp_half_step p_half_step p_new bvc pbvc ql_old qq_old vnewc"
CONSTANTS = {"rho0": 1.3, "e_cut": 0.3, "emin": -1.5, "q_cut": 0.2}


def reference(zones, rho0, e_cut, emin, q_cut):
    """The result, and for each branch the zones that take it."""
    e0, d, p0, q0, w, c, ph, p, b, pb, ql, qq, v = (zones[name] for name in NAMES.split())
    taken = {"expands": d > 0, "shrinks": d < 0, "rests": d == 0, "is NaN": np.isnan(d)}

    def viscosity(step, e, u, pressure):
        x = (pb * e + u**2 * b * pressure) / rho0
        floored = x <= 0.1111111e-36
        taken[f"floor {step}"], taken[f"root {step}"] = floored & (d <= 0), ~floored & (d <= 0)
        return np.where(floored, 0.3333333e-18, np.sqrt(np.abs(x))) * ql + qq

    def cut(step, e):
        taken[f"zero {step}"] = small = np.abs(e) < e_cut
        e = np.where(small, 0, e)
        taken[f"emin {step}"] = e < emin
        return np.where(e < emin, emin, e)

    e = e0 - d * (p0 + q0) / 2 + w / 2
    q = np.where(d > 0, 0, viscosity(2, e, 1 / (1 + c), ph))
    e = e + d * (3 * (p0 + q0) - 4 * (ph + q)) / 2
    e = cut(4, e + w / 2)
    t = np.where(d > 0, 0, viscosity(5, e, v, p))
    e = cut(5, e - (7 * (p0 + q0) - 8 * (ph + q) + (p + t)) * d / 6)
    last = viscosity(6, e, v, p)
    taken["q_cut"] = (np.abs(last) < q_cut) & (d <= 0)
    return e, np.where(d <= 0, np.where(np.abs(last) < q_cut, 0, last), q), taken


def make_zones(count):
    random = np.random.default_rng(count)
    zones = {name: random.uniform(-2, 2, count) for name in NAMES.split()}
    zones["comp_half_step"] = random.uniform(-0.5, 1, count)
    zones["delvc"][::7] = 0
    # The floor of the root shows only where it is multiplied by much.
    zones["pbvc"][::13], zones["bvc"][::13], zones["ql_old"][::13] = 0, 1e-40, 1e18
    for i, name in enumerate(NAMES.split()):
        zones[name][i::401] = np.nan
    return zones


@pytest.mark.parametrize("emin", [-1.5, 0.1])
@pytest.mark.parametrize("in_place", [False, True])
def test_every_branch(kernels, arrays, emin, in_place):
    zones, constants = make_zones(20011), {**CONSTANTS, "emin": emin}
    e, q, taken = reference(zones, **constants)
    assert [name for name, where in taken.items() if where.sum() < 20] == []
    given = {name: arrays.put(values) for name, values in zones.items()}
    outputs = [given[n] if in_place else arrays.put(np.ones_like(e)) for n in ("e_old", "q_old")]
    kernels.lulesh_energy(*outputs, **given, **constants)
    np.testing.assert_allclose(arrays.get(outputs[0]), e, rtol=1e-9)
    np.testing.assert_allclose(arrays.get(outputs[1]), q, rtol=1e-9)


def test_no_zones(kernels, arrays):
    given = {name: arrays.put(np.empty(0)) for name in NAMES.split()}
    assert kernels.lulesh_energy(given["e_old"], given["q_old"], **given, **CONSTANTS) is None


@pytest.mark.parametrize(
    ("work", "error", "words"),
    [
        (np.ones(5, "f4"), TypeError, "work holds float32. Convert it to float64"),
        (np.ones(4), ValueError, r"work has the shape \(4,\), and e_new has the shape \(5,\)"),
    ],
)
def test_bad_input(kernels, arrays, work, error, words):
    given = {name: arrays.put(work if name == "work" else np.ones(5)) for name in NAMES.split()}
    with pytest.raises(error, match=words):
        kernels.lulesh_energy(given["e_old"], given["q_old"], **given, **CONSTANTS)
    assert (arrays.get(given["e_old"]) == 1).all()
