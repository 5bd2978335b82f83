"""Three versions of a file, committed minutes apart: is the last a third attempt?"""

import os
import random

import pytest

from tests.sandbox import minutes_ago
from vibe_hooks.git.patches import split_files
from vibe_hooks.signals.lines import fingerprinted

NO_SPIRALS = {
    "spacing.py": ["x = f(1)", "x = f(2)", "x=f( 2 )"],
    "quotes.py": ["x = 'a'", "x = 'b'", 'x = "b"'],
    "wrapping.py": ["x = f(a, 1)", "x = f(a, 2)", "x = f(\n    a,\n    2,\n)"],
    "formatted_first.py": ["x = f(a, 1)", "x = f(\n    a,\n    1,\n)", "x = f(\n    a,\n    2,\n)"],
    "line_endings.py": ["x = 1\n", "x = 2\n", "x = 2\r\n"],
    "indented.py": ["go(1)", "go(2)", "if ready:\n    go(2)"],
    "comment.py": ["# one", "# two", "# three"],
    "trailing.py": ["x = 1  # one", "x = 1  # two", "x = 1  # three"],
    "block.js": ["/**\n * one\n */", "/**\n * two\n */", "/**\n * three\n */"],
    "slashes.ts": ["go(); // one", "go(); // two", "go(); // three"],
    "moved.py": ["a = 1\nb()\nc()\n", "a = 2\nb()\nc()\n", "b()\nc()\na = 2\n"],
    "version.py": [f'__version__ = "1.{n}.0"' for n in range(3)],
    "version.go": [f'const Version = "v1.{n}"' for n in range(3)],
    "debug.py": ["x = 1\nprint(x)\n", "x = 1\nprint(x, y)\n", "x = 1\n"],
    "debug_beside.js": ["console.log(1)\n", "console.log(2)\n", "finish()\n"],
    "imports.py": ["from a import b", "from a import b, c", "from a import b, c, d"],
    "imports.ts": [f"import {{ {names} }} from './a';" for names in ("b", "b, c", "c, d")],
    "imports.js": [f"import {{\n  b,\n}} from './{name}';" for name in "abc"],
    "imports.cjs": [f"const {{ b }} = require('./{name}');" for name in "abc"],
    "imports.rs": ["use a::b;", "use a::{b, c};", "pub use a::c;"],
    "imports.c": [f"#include <{name}.h>" for name in "abc"],
    "list.py": ["names = ['a']", "names = ['a', 'b']", "names = ['a', 'b', 'c']"],
    "colour.css": [f"#top {{ color: #00{n}; }}" for n in range(3)],
    "deleted.py": ["x = 1\n", "x = 2\n", "\n"],
    "stub.py": ["x = 1\n", "x = 2\n", "".join(f"step({n})\n" for n in range(30))],
}
SPIRALS = {
    "value.py": ["x = 1", "x = 2", "x = 3"],
    "output.py": ["print(1)", "print(2)", "print(3)"],
    "brackets.py": ["x = a + b * c", "x = (a + b) * c", "x = a + (b * c)"],
    "arguments.py": ["round(x)", "round(x, 2)", "round(x, 3)"],
    "division.py": ["x = a // 1", "x = a // 2", "x = a // 3"],
    "conversion.py": [f"conversion_rate = 1.{n}" for n in range(3)],
    "user.rs": [f"user::create({n});" for n in range(3)],
    "literal.rs": [f"users::{name} {{" for name in "ABC"],
    "grown.py": ["x = 1\n", "x = 2\n", "".join(f"grow({n})\n" for n in range(20))],
    "pointer.c": [f"  *p = {n};" for n in range(3)],
    "script": [f"sleep {n}" for n in range(3)],
    "latin1.py": [f"x = '\xe9{n}'".encode("latin-1") for n in range(3)],
}


def test_only_real_rewrites_are_attempts(repo):
    for hours, (path, versions) in enumerate((NO_SPIRALS | SPIRALS).items()):
        for number, text in enumerate(versions):
            repo.commit({path: text}, at=minutes_ago(3000 - hours * 60 - number))
    assert {warning["path"] for warning in repo.json("replay")["warnings"]} == set(SPIRALS)


def test_reformatting_between_attempts_does_not_hide_them(repo):
    for text in ["x = f(a, 1)", "x = f(a, 2)", "x = f(\n  a,\n  2,\n)", "x = f(\n  a,\n  3,\n)"]:
        repo.commit({"a.py": text}, "fix: rounding")
    assert [warning["attempts"] for warning in repo.json("replay")["warnings"]] == [3]


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.sql"])
def test_fuzz_patches_keep_one_fingerprint_a_line(path):
    chance = random.Random(path)
    pieces = [b"+", b"-", b"@@ -1 +1 @@", b"diff --git a/x b/x", b"\\ No newline at end of file"]
    pieces += [b" # ", b" // ", b" * ", b"/*", b"\r", b"\t", b"\0", b"\xff", b"import", b"})", b"x"]
    for _ in range(500 * int(os.environ.get("FUZZ_FACTOR", 1))):
        counts = [(chance.randrange(4), chance.randrange(4)) for _ in range(chance.randint(1, 3))]
        patch = b"\ndiff --git a/f b/f\nindex 1..2\n--- a/f\n+++ b/f"
        for gone, come in counts:
            patch += b"\n@@ -7,%d +9,%d @@ " % (gone, come) + chance.choice(pieces)
            for sign in b"-" * gone + b"+" * come:
                patch += b"\n%c" % sign + b"".join(chance.choices(pieces, k=chance.randrange(4)))
        ((name, *_, text),) = split_files(patch)
        assert name == "f"
        assert [(len(hunk[4]), len(hunk[5])) for hunk in fingerprinted(text, path)] == counts
