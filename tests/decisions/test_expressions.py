"""The evaluator of generator expressions, against CMake itself."""

import random

from support.programs import run

from triarch._cmake.project.expressions import Context, guarded, items, literal


def condition(rng, depth):
    if not depth:
        return rng.choice(
            [
                "0",
                "1",
                "$<CONFIG:debug>",
                "$<CONFIG:Release,Other>",
                "$<BOOL:no>",
                "$<BOOL:x-NOTFOUND>",
                "$<BOOL:a>",
                "$<PLATFORM_ID:Linux>",
                "$<VERSION_LESS:2,1>",
                "$<IN_LIST:a,b;a>",
            ]
        )
    a, b = condition(rng, depth - 1), condition(rng, rng.randrange(depth))
    text = f"$<STREQUAL:$<UPPER_CASE:$<CONFIG>>,$<IF:{a},DEBUG,x>>"
    return rng.choice([f"$<NOT:{a}>", f"$<AND:{a},{b}>", f"$<OR:{a},{b}>", text])


def value(rng, depth):
    if not depth:
        return rng.choice(
            ["a", "b:c", "d$<COMMA>e", "f$<ANGLE-R>", "$g", "h$<SEMICOLON>i", "j$<PLATFORM_ID>"]
        )
    a, b, test = (
        value(rng, depth - 1),
        value(rng, rng.randrange(depth)),
        condition(rng, rng.randrange(3)),
    )
    return rng.choice(
        [
            f"{a};{b}",
            f"$<{test}:{a}>",
            f"$<{test}:k,l;{a}>",
            f"$<IF:{test},{a},{b}>",
            f"$<BUILD_INTERFACE:{a}>",
            f"m$<IF:{test},n,o>;{a}",
            f"$<INSTALL_INTERFACE:{a}>;{b}",
        ]
    )


def test_cmake_gives_the_same_list_before_and_after(tmp_path):
    rng = random.Random(22)
    texts = [value(rng, rng.randrange(1, 4)) for _ in range(400)]
    found = [items(text, Context("Debug")) for text in texts]
    again = [";".join(guarded(literal(i.text), i.conditions) for i in each) for each in found]
    lines = "".join(
        f"file(GENERATE OUTPUT {name} CONTENT [==[start\n{chr(10).join(each)}]==])\n"
        for name, each in (("before", texts), ("after", again))
    )
    head = "cmake_minimum_required(VERSION 3.25)\nproject(p NONE)\n"
    (tmp_path / "CMakeLists.txt").write_text(head + lines)
    run("cmake", "-S", tmp_path, "-B", tmp_path / "b", "-DCMAKE_BUILD_TYPE=Debug")

    def lists(name):
        lines = (tmp_path / "b" / name).read_text().split("\n")
        return [[part for part in line.split(";") if part] for line in lines]

    assert lists("after") == lists("before")
    # Only what Triarch cannot know is left to CMake.
    assert not any(known in text for text in again for known in ("CONFIG", "BOOL", "INTERFACE"))


def test_text_that_only_looks_like_an_expression_stays_text():
    assert [item.text for item in items("a>b;$<c:d,e;f\\;g", Context())] == [
        "a>b",
        "$<c:d,e",
        "f;g",
    ]
    assert [item.text for item in items(literal("$<1:a>;b"), Context())] == ["$<1:a>;b"]
