"""The card that conda is told of, and what is said when conda chose the CPU."""

import pytest
from support.machines import Rig
from support.programs import sample

from triarch._backends.hip import packages
from triarch._backends.machines import load_machines
from triarch._conda.first_use import warn_of_an_idle_gpu


def test_amds_card_is_the_one_with_the_most_compute_units():
    older, newer = (load_machines([sample(name)])[0].devices[0] for name in ("mi250x", "mi300a"))
    assert older.compute_units and newer.compute_units
    for units, version in ((older.compute_units - 1, "9.0.10"), (older.compute_units, "9.4.2")):
        cards = [older, newer._replace(compute_units=units)]
        assert packages.virtual_versions(cards)["amdgpu_arch"] == version


@pytest.mark.filterwarnings("error")
def test_an_old_driver_is_named_on_first_use(monkeypatch, tmp_path):
    old = Rig().nvidia(0x2330, driver="470.82").save(tmp_path / "old.json")
    monkeypatch.setenv("TRIARCH_MACHINE", str(old))
    with pytest.warns(RuntimeWarning, match=r"CPU alone.*driver is 470.82.*libtriarch-cuda"):
        warn_of_an_idle_gpu(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libtriarch_cuda.so").touch()
    warn_of_an_idle_gpu(tmp_path)
