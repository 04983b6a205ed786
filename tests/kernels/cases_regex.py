"""Regular expressions, where RE2 and Python differ and where they do not."""

import numpy as np
from array_calls import drawn, some_shape, text, texts
from kernel_cases import Case, cases

PATTERNS = [
    *("", "a", "a*", "a*?", "a|", "|a", "a|ab", "(a)(b)?", "(a*)*", "(a*)+b", "(a|b)*", ".", ".*", "(?s).+", "^", "$"),
    *("a$", "(?m)^", "(?m)$", r"\b", r"\B", r"\A.", r".\z", r".\Z", r"\s+", r"\S", r"\w+", r"\W", r"\d", r"\C", "é+"),
    *("[^a]", "[^a]+", "[]a]", "[^]a]", "[a-]+", "[[:alpha:]]+", "[[:^space:]]", "[[:punct:]]", r"[\s,]+", r"\pL+"),
    *(r"\p{Greek}", r"\PL", r"\p{Nope}", "(?i)É", "(?i)a+", "(?U)a+", r"\Qa.\E", r"\x{e9}", r"\xff", r"\0", r"\141"),
    *("a{2}", "a{,2}", "a{1,2}?", "a{1001}", "a{2,1}", "a{", "a**", "a++", "(?P<n>a)", "(?<n>a)", "(?=a)", "(?<!a)b"),
    *(r"(a)\1", "(?#note)", "(?x) a", "(", ")", "[", "\\", r"\e", r"\u00e9", "[b-a]", "ab", "a b", r"a\.", b"\xff"),
]
REWRITES = [
    "",
    "_",
    "<\\0>",
    "\\1",
    "\\2\\1",
    "\\\\",
    "x\\",
    "x\\ny",
    "x\\q\\1",
    "\\10",
    "$1",
    "\\g<0>",
    "é",
    b"\xff\0",
]
ATOMS = ["a", "b", " ", ".", "[ab]", "[^b]", r"\s", r"\w", r"\d", "(a|b)", "(a*)", "(?:ab)", "é", r"\b", "^", "$", "|"]
ATOMS += [r"\S", r"\pL", "[[:punct:]]", "[]-a]", r"[\]\d-]", r"(\w+)", "(a|b|)", "(?:^|a)", "(a(b*))", "[^é]", r"\."]
ASCII = [b"a", b"a", b"b", b" ", b"\n", b"\v", b"1", b".", b"]", b"-"]
UNICODE = [character.encode() for character in "aab 1\néÉσ٣\xa0😀"]
JUMBLE = [
    piece.encode() for piece in (*"aab []^-\\.+*?|()$1\n#", *["[a", "b]", "[:alpha:]", "{1}", "{0,1}", "(?:", "\\w"])
]


def _call(g, pattern):
    x = texts(
        g,
        *g.choice(some_shape(g, most=2), (12,), (12,), (90,), *[(2100,)] * (g.integer(0, 9) == 0)),
        alphabet=g.choice(ASCII, ASCII, UNICODE, None),
        most=g.choice(2, 6),
    )
    if g.op == "StaticRegexFullMatch":
        return Case(x, pattern=pattern)
    return Case(x, pattern=pattern, rewrite=g.choice("_", *REWRITES), replace_global=g.choice(True, True, False))


@cases("StaticRegexFullMatch", "StaticRegexReplace")
def syntax(g):
    for pattern in PATTERNS * 3:
        yield _call(g, pattern)


@cases("StaticRegexFullMatch", "StaticRegexReplace")
@drawn(400, misses=0)
def compositions(g):
    return _call(
        g,
        "".join(
            g.choice(*ATOMS) + g.choice("", "", "", "+", "*", "?", "+?", "{2}", "{1,2}") for _ in range(g.integer(1, 3))
        ),
    )


@cases("StaticRegexFullMatch", "StaticRegexReplace")
@drawn(300, misses=0)
def jumbles(g):
    return _call(g, text(g, JUMBLE, least=1, most=7))


@cases("StaticRegexFullMatch", "StaticRegexReplace")
def backtracking_traps(g):
    attrs = {"rewrite": "_"} if g.op == "StaticRegexReplace" else {}
    for pattern in ("(a+)+b", "(a|aa)*b", "a*a*a*a*a*a*a*a*b", "a+b"):
        yield Case(np.array([b"a" * 2000] * 2, object), pattern=pattern, **attrs)
