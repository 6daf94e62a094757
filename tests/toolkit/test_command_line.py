"""How the toolkit's nvcc reads its options."""

import re

import pytest
from support.programs import run

from triarch._model.errors import TriarchError
from triarch._options import parsing, table
from triarch._toolkit.command_line import read


def job(text, **environment):
    return read(text.split(), environment)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cuda", "cuda12", "cuda11"])
def test_every_option_of_the_real_nvcc_has_a_row(name, prefix):
    said = run(f"{prefix(name)}/bin/nvcc", "--help").stdout
    listed = re.findall(r"(?m)^(--[\w-]+) ?(.*?) *\((-[\w-]+)\)", said)
    assert len(listed) > 110
    for long, shown, short in listed:
        value = shown or ("<file>" if short in ("-MF", "-qpp-config") else "")  # as the manual has
        choices = re.findall(r"[{|]([^|}]+)", value) or [
            "all-warnings" if "Werror" in long else "2"
        ]
        for words in ([n, c] if value else [n] for n in (long, short) for c in choices):
            option = parsing.first(words, table.NVCC)
            assert (option.spelling, option.words) == (table.NVCC, tuple(words))


@pytest.mark.parametrize(
    ("text", "phase", "is_separable"),
    [
        ("a.cu", "-link", False),
        ("--device-c a.cu", "-c", True),
        ("-rdc=true -c a.cu -dw", "-c", False),
        ("--relocatable-device-code true -shared -dlink a.o", "-dlink", True),
        ("-c -M a.cu", "-M", False),
        ("-cubin a.cu", "-fatbin", False),
    ],
)
def test_the_phase(text, phase, is_separable):
    assert (job(text).phase, job(text).is_separable) == (phase, is_separable)


def test_an_option_for_the_host_never_takes_a_source_for_its_value():
    read_ = job(
        '-forward-unknown-opts -fopenmp a.cu -Xcompiler ,"-g",-isystem -Xcompiler=inc b.C c.so.1'
    )
    assert read_.host_words == ["-fopenmp", "-g", "-isystem", "inc"]
    assert [tuple(each) for each in read_.inputs] == [
        ("a.cu", "cu"),
        ("b.C", "c++"),
        ("c.so.1", ""),
    ]
    assert [each.language for each in job("a.cpp -x cu b.o").inputs] == ["cu", ""]


def test_options_come_from_files_and_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one").write_bytes('\ufeff-I"a b"\r\n-optf two\r\n'.encode())
    (tmp_path / "two").write_text("-Ic,d")
    read_ = job("--options-file one,two k.cu", NVCC_PREPEND_FLAGS="-Ie", NVCC_APPEND_FLAGS="-I f")
    assert read_.listed("-I") == ["e", "a b", "c", "d", "c", "d", "f"]
    (tmp_path / "two").write_text("-optf one")
    with pytest.raises(TriarchError, match="one includes itself"):
        job("-optf one")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-ptx a.cu", "cannot take -ptx.*-fatbin makes a file"),
        ("-Xcicc -O1 a.cu", "cannot take -Xcicc -O1"),
        ("-m32 a.cu", "64-bit pointers"),
        ("-Wall a.cu", "no option -Wall.*-Xcompiler=-Wall"),
        ("--use-fast-math a.cu", "Did you mean --use_fast_math"),
        ("-fmad=maybe a.cu", "-fmad=maybe lacks its value, or has one"),
        ("a.cu -o", "-o lacks its value"),
        ("a.f90", "what to do with 'a.f90'"),
        ("-c -lib a.cu", "-c and -lib, which stop at different steps"),
        ("-optf absent", "cannot read the options file absent"),
    ],
)
def test_a_refusal_names_the_option(text, words):
    with pytest.raises(TriarchError, match=f"(?s){words}"):
        _ = job(text).phase
