"""Whatever the sources of a request, each value ends up in the plan, in a note or in an error."""

import re

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from support.machines import B580, H100, MI210, RAPHAEL, Rig
from support.programs import ROOT, script

from triarch._backends import GPU_BACKENDS
from triarch._model.errors import TriarchError
from triarch._model.machine import Machine
from triarch._model.request import Request, Setting
from triarch._model.settings import SITE_ARCHITECTURES
from triarch._planning import toolchains
from triarch._planning.decide import decide

RIGS = [Rig(), Rig().nvidia(H100), Rig().amd(MI210), Rig().intel(B580), Rig().amd(RAPHAEL)]
ARCHITECTURES = {
    "cuda": ["sm_75", "sm_80", "sm_86", "sm_89"],
    "hip": ["gfx906", "gfx908", "gfx942", "gfx1100"],
    "sycl": ["pvc", "acm-g10", "dg1"],
}
IN_FLAGS = {"cuda": "-O2 -arch={}", "hip": "--offload-arch={} -g", "sycl": "-fsycl-targets={}"}
ANY_ARCHITECTURE = [name for names in ARCHITECTURES.values() for name in names]


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """For each setting, its possible values, each with what shows that a plan heeds it."""
    home = tmp_path_factory.mktemp("toolkits")
    table = {
        "TRIARCH_BACKEND": {name: name for name in (*GPU_BACKENDS, "cpu")},
        **{n: {a: a for a in ANY_ARCHITECTURE} for n in ("TRIARCH_ARCH", *SITE_ARCHITECTURES)},
    }
    for gpu in GPU_BACKENDS.values():
        source, own = gpu.toolchain, ARCHITECTURES[gpu.name]
        roots = [home / f"{gpu.name}-{number}" for number in range(3)]
        compilers = [str(script(root / source.programs[0], "")) for root in roots]
        flags = {IN_FLAGS[gpu.name].format(arch): arch for arch in own}
        for names, choices in (
            ((*gpu.arch_options, *gpu.arch_variables), {arch: arch for arch in own}),
            ((*source.compilers[0], *source.compilers[1]), {path: path for path in compilers}),
            ((*source.roots, *source.parts), dict(zip(map(str, roots), compilers))),
            (source.ignored, {"something": None}),
            ([f"CMAKE_{source.language}_FLAGS"], flags),
        ):
            table.update(dict.fromkeys(names, choices))
        for name in (f"{source.language}FLAGS", *source.flag_variables):
            table[f"${name}"] = flags
    return lambda: table  # which a failure then does not print


@pytest.fixture(scope="module", autouse=True)
def _any_program_is_a_compiler():
    """The real compilers are asked in tests/backends. Here it is which one that matters."""

    def probe(candidate, request, target, command):
        tools = candidate.toolchain(candidate.origin, candidate.path.rpartition("/bin/")[0])
        return tools._replace(architectures=(*target.architectures, *target.optional))

    with pytest.MonkeyPatch.context() as patch:
        for gpu in GPU_BACKENDS.values():
            patch.setattr(gpu.toolchain, "probe", probe)
        yield


@settings(max_examples=1500)
@given(st.data(), st.sampled_from([rig.machine() for rig in RIGS]))
def test_each_value_is_heeded_noted_or_refused(sources, data, machine):
    values = sources()
    options, environment, heeded_by = {}, {}, {}
    # The settings of one vendor meet more often than chance alone would have them.
    vendor = data.draw(st.sampled_from([*GPU_BACKENDS]))
    near = [name for name in values if re.search(f"{vendor}|TRIARCH|GPU_|ROCM", name, re.I)]
    for name in data.draw(st.lists(st.sampled_from(near) | st.sampled_from([*values]), max_size=6)):
        value = data.draw(st.sampled_from([*values[name]]))
        origin = f"the option {name}"
        if name.startswith("$") or (not name.endswith("_FLAGS") and data.draw(st.booleans())):
            environment[name.lstrip("$")], origin = value, f"{name.lstrip('$')} in the environment"
        else:
            options[name] = Setting(value, origin)
        heeded_by[origin] = value, values[name][value]
    request = Request(options, environment)
    try:
        plan = decide([machine], request, lambda target: toolchains.find(request, target))
    except TriarchError as error:
        event("refused")
        assert error.details
        return
    event(f"planned for {plan.backend}")
    shown = {plan.backend, *plan.names, plan.toolchain and plan.toolchain.compiler}
    for origin, (value, sign) in heeded_by.items():
        is_heeded = sign is not None and sign in shown
        notes = [note for note in plan.notes if note.startswith(f"'{value}' in ")]
        assert is_heeded or notes, (origin, plan.summary())
        assert not is_heeded or not any(f"in {origin} has" in n for n in notes), plan.summary()


def test_the_manual_lists_every_setting_of_other_tools():
    manual = (ROOT / "docs/other-settings.md").read_text()
    names = [name for gpu in GPU_BACKENDS.values() for name in gpu.settings]
    assert [name for name in (*names, *SITE_ARCHITECTURES) if f"`{name}`" not in manual] == []


@pytest.mark.parametrize(("option", "is_noted"), [("-gencode-x", True), ("-O2 -g", False)])
def test_a_flag_is_heeded_only_if_the_option_has_it_whole(option, is_noted):
    request = Request({"CMAKE_CUDA_FLAGS": Setting(option, "the option")}, {"CUDAFLAGS": "-g"})
    notes = decide([Machine(())], request, None).notes
    assert any("'-g' in CUDAFLAGS" in note for note in notes) == is_noted
