"""Strings, and numbers as text."""

import numpy as np
from array_calls import drawn, ints, some_shape, text, texts, values
from kernel_cases import Case, cases

NUMBERS = [
    *("1", " 1 ", "\t1\n", "\v1\f\r", "\x1c1", "+1", "-0", "+-1", "++1", "- 1", "1_0", "", " ", ".", "1.", ".5", "007"),
    *(
        "0x10",
        "0X1p3",
        "-0x1.8",
        "+0x1",
        "0x",
        "0x.",
        "0xg",
        "0x-1",
        "0x.8p1",
        "0xinf",
        "0x1p",
        "0x1p99999",
        "-0x1p99999",
    ),
    *("0x1p-99999", "0x1.000001p0", "0x1.000003p0", "0b1", "0o7", "1e5", "1E+5", "1e", "1e+", "1d5", "1f", "1L", "1j"),
    *("inf", "-Infinity", "+INF", "infin", "nan", "-nan", "NaN(1)", "nan()", "nan(a_b)", "nan(-)", "nan(", "snan"),
    *(
        "1e400",
        "-1e400",
        "1e-400",
        "1e39",
        "1e-45",
        "7e-46",
        "5e-324",
        "1e99999999999999999999",
        "0e99999999999999999999",
    ),
    *("1\0", "\0", "1 2", "1,000", "١", "\xa01", "0" * 40 + "1", "0" * 5000 + "1", "9" * 5000, " " * 40 + "1"),
    *("16777217", "16777217.0000000001", "16777218.9999999999", "-16777217.0000000001", "16777219"),
    *("3.4028235677973366e38", "3.4028235677973367e38", "7.006492321624085355e-46", "2.1019476964872256063e-45"),
    *(str(sign * 2**bits + step) for bits in (31, 32, 63, 64) for sign in (1, -1) for step in (-1, 0, 1)),
]


@cases("StringLength")
@drawn(60, misses=0)
def lengths(g):
    return Case(texts(g, *some_shape(g, most=2)), unit=g.choice("BYTE", "UTF8_CHAR"))


@cases("StringLower", "StringUpper")
@drawn(100, misses=0)
def letter_cases(g):
    return Case(texts(g, *some_shape(g, most=2)), encoding=g.choice(*["", "utf-8"] * 5, "UTF-8", "latin-1"))


@cases("StringStrip")
@drawn(60, misses=0)
def strips(g):
    return Case(texts(g, *some_shape(g, most=2)))


@cases("Substr")
@drawn(200)
def pieces(g):
    x = texts(g, *some_shape(g, most=3), least=g.choice(0, 3, 3))
    shape = g.choice((), (), x.shape, x.shape[-1:], (2, 1), (3,))
    lengths = g.choice(*[g.tensor(*shape, low=g.choice(0, -2), high=6)] * 7, np.full(shape, 2**31 - 9, g.dtype))
    return Case(x, g.tensor(*shape, low=g.choice(0, -3), high=3), lengths, unit=g.choice("BYTE", "UTF8_CHAR"))


@cases("StringJoin")
@drawn(80)
def joins(g):
    shape = some_shape(g, most=3)
    return Case([texts(g, *g.choice(shape, shape, ())) for _ in range(g.integer(1, 4))], separator=text(g, most=2))


@cases("ReduceJoin")
@drawn(150)
def joined_axes(g):
    x = texts(g, *some_shape(g), most=2)
    axes = ints(g.rng.permutation(x.ndim)[: g.integer(0, x.ndim)] - g.choice(0, x.ndim))
    return Case(x, g.choice(axes, axes.squeeze()), keep_dims=g.choice(True, False), separator=text(g, most=2))


@cases("StringSplit", "StringSplitV2")
@drawn(250)
def splits(g):
    alphabet = g.choice([b"a", b" ", b"\n"], [b"a", b",", b"b", b"^", b"]", b"-", b"\\", b"\0", b"\xff"], None)
    x, mark = texts(g, g.integer(0, 4), alphabet=alphabet), texts(g, alphabet=alphabet, most=2)
    attrs = {"skip_empty": g.choice(True, False)} if g.op == "StringSplit" else {"maxsplit": g.integer(-2, 3)}
    return Case(x, mark, **attrs)


@cases("AsString")
@drawn(60, misses=0)
def formats(g):
    x = values(g, *some_shape(g, most=2))
    if "float" in g.dtype:
        x = g.choice(
            x, g.extremes(), -g.extremes(), g.array(g.tensor(9, dtype="float64") * 10.0 ** g.rng.integers(-9, 25, 9))
        )
    elif "complex" in g.dtype:
        x = g.choice(x, g.array([complex(np.nan, -np.inf), complex(-0.0, 1e20)]))
    options = {
        "precision": g.choice(-3, 0, 1, 3, 20),
        "scientific": True,
        "shortest": True,
        "width": g.choice(-5, 0, 1, 4, 12),
        "fill": g.choice(" ", "+", "-", "0", "0", "#", "x", "00"),
    }
    chances = {"width": 0.7, "fill": 0.6}
    return Case(x, **{name: value for name, value in options.items() if g.rng.random() < chances.get(name, 0.25)})


@cases("StringToNumber", over="out_type", slack=0)
def numbers(g):
    for form in NUMBERS:
        yield Case(np.array(form.encode(), object), out_type=g.dtype)
    for _ in range(150):
        yield Case(texts(g, 1, alphabet=[bytes([byte]) for byte in b"0011599+-..exXpf _"], most=5), out_type=g.dtype)
    for _ in range(10):
        x = texts(g, *some_shape(g, most=2), alphabet=[b"0", b"1", b"7"], least=1, most=9)
        yield Case(x, out_type=g.dtype)
