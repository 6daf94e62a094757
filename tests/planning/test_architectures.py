import pytest
from hypothesis import given
from hypothesis import strategies as st

from triarch._backends import GPU_BACKENDS
from triarch._backends.cuda import arch as cuda
from triarch._model.errors import TriarchError
from triarch._planning.arch_list import parse


def names(text):
    return " ".join(arch.name for arch in parse(text, "X").architectures)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "90 9.0,sm_90;SM_90 sm90 9.0+PTX 90-real h100": "sm_90",
        "90a 9.0a": "sm_90a",
        "12.0;100f, 75": "sm_75 sm_100f sm_120",
        "80-virtual compute_80": "compute_80",
        "NVIDIA GeForce RTX 4090 A100": "sm_80 sm_89",
        "sm_130 10.7": "sm_107 sm_130",
        "GFX90A:XNACK+": "gfx90a:xnack+",
        "gfx942:xnack-:sramecc+": "gfx942:sramecc+:xnack-",
        "gfx1100 MI300X mi250x": "gfx90a gfx942 gfx1100",
        "gfx1300 gfx11-generic": "gfx11-generic gfx1300",
        "BMG_G21, Max 1550 intel_gpu_acm_g10": "acm-g10 pvc bmg-g21",
        "nvl-s spir64": "spir64 nvl-s",
    }.items(),
)
def test_spellings(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    ("text", "ptx"),
    {
        "sm_80 sm_90": ("compute_90",),
        "8.0+PTX 9.0": ("compute_80",),
        "80;90": ("compute_80", "compute_90"),
        "80-real;90-real": (),
        "90-real;90-virtual": ("compute_90",),
    }.items(),
)
def test_ptx(text, ptx):
    assert cuda.with_ptx(parse(text, "X").architectures) == ptx


@pytest.mark.parametrize(
    ("text", "words"),
    {
        "gfx924": "'gfx924' in X is not an architecture.\n  Did you mean gfx942?",
        "sm_9O": "Did you mean sm_90?",
        "H10": "Did you mean H100?",
        "pcv": "Did you mean pvc?",
        "gfx90a:xnack": "gfx90a:xnack+",
        "gfx90a:xnack+:xnack-": "is not an architecture",
        "sm_90 MI300X": "X mixes vendors: sm_90 (NVIDIA) and gfx942 (AMD)",
        ";,": "names no architecture",
    }.items(),
)
def test_errors(text, words):
    with pytest.raises(TriarchError) as error:
        parse(text, "X")
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("backend", "name", "runs", "fails"),
    [
        ("cuda", "sm_80", "sm_80 sm_89", "sm_75 sm_90"),
        ("cuda", "compute_80", "sm_80 sm_120", "sm_75"),
        ("cuda", "compute_90a", "sm_90", "sm_100"),
        ("cuda", "sm_100f", "sm_100 sm_103", "sm_120"),
        ("hip", "gfx90a:xnack+", "gfx90a", "gfx90c gfx942"),
        ("hip", "gfx11-generic", "gfx1100 gfx1151", "gfx1030 gfx1200"),
        ("hip", "gfx9-generic", "gfx906", "gfx90a gfx942"),
        ("sycl", "pvc", "pvc", "pvc-vg"),
    ],
)
def test_what_runs_where(backend, name, runs, fails):
    cards = f"{runs} {fails}".split()
    assert [
        card for card in cards if GPU_BACKENDS[backend].arch.runs_on(name, card)
    ] == runs.split()


@given(st.data(), st.sampled_from(sorted(GPU_BACKENDS)), st.sampled_from([" ", ",", ";", " , "]))
def test_order_case_and_separator_do_not_matter(data, backend, separator):
    known = GPU_BACKENDS[backend].arch.KNOWN
    chosen = data.draw(st.lists(st.sampled_from(known), min_size=1))
    assert names(separator.join(chosen).upper()).split() == [n for n in known if n in chosen]


@given(st.text() | st.text("sm_gfx0129af.:+-; "))
def test_any_text_is_refused_or_gives_names_that_read_the_same(text):
    try:
        parsed = names(text)
    except TriarchError as error:
        assert "X" in error.what
    else:
        assert not parsed or names(parsed) == parsed
