"""Fitting and wrapping lines."""

from hypothesis import given
from hypothesis import strategies as st

from kexplore.explorer.app.paint import fit, named, width_of, wrap
from kexplore.explorer.text import line, plain

texts = st.text("ab [/]é漢\x1b\n", max_size=60)
lines = st.lists(st.tuples(texts, st.sampled_from(["", "bold", "dim"])), max_size=5).map(lambda spans: line(*spans))


def ink(spans):
    return [(letter, style) for text, style in spans for letter in text if letter != " "]


@given(lines, st.integers(8, 80))
def test_wrapping_loses_nothing_and_fits(spans, width):
    rows = wrap(spans, width)
    assert all(width_of(row) <= width for row in rows)
    assert [mark for row in rows for mark in ink(row)] == ink(spans)


@given(lines, texts, st.integers(6, 80))
def test_fitting_is_exact(spans, name, width):
    assert width_of(fit(spans, width)) == width_of(named(name, line(" ✓ "), width)) == width


def test_a_remark_hangs_under_its_text():
    rows = wrap(line("  ", ("help:", "help"), " ", "cast the input to float32, then back"), 32)
    assert list(map(plain, rows)) == ["  help: cast the input to", "        float32, then back"]
