"""Random inputs for the ops that move elements about, and near misses of valid calls."""

import functools

import numpy as np
from kernel_cases import Case

from kexplore.registry import dtypes

FRAGMENTS = [
    *(character.encode() for character in "aaabbAZ1,.  \t\n\v\x1c\0éÉßİΣσǅ€\xa0\u2003😀"),
    *(b"\xff", b"\x80", b"\xc3", b"\xe2\x82", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"),  # not UTF-8
]


def ints(values, dtype="int32"):
    return np.array(values, dtype)


def index_type(g):
    return g.choice("int32", "int64")


def some_shape(g, least=0, most=4):
    """Now and then with a dimension of size 0."""
    return g.shape(g.integer(least, most), g.choice(0, 1, 1, 1, 1), 4)


def values(g, *shape):
    """Like `g.tensor`, with some of the dtype's extremes among the values now and then."""
    tensor = np.array(g.tensor(*shape, low=-9, high=9))
    if g.integer(0, 2) == 0 and g.dtype not in dtypes.COMPLEX:
        odd = np.asarray(g.rng.random(shape) < 0.3)
        tensor[odd] = g.rng.choice(g.extremes(), odd.sum())
    return tensor


def some_tensor(g, least=0, most=4):
    return values(g, *some_shape(g, least, most))


def some_axis(g, rank):
    return g.integer(-rank, max(rank - 1, 0))


def below(g, limit, *shape, dtype="int32"):
    """Valid indices, unless `limit` is 0."""
    return np.asarray(g.rng.integers(0, max(limit, 1), shape), dtype)


def _spoiled(g, value, is_data):
    if isinstance(value, list) and value and isinstance(value[0], np.ndarray):
        at = g.integer(0, len(value) - 1)
        return [_spoiled(g, item, is_data) if number == at else item for number, item in enumerate(value)]
    if isinstance(value, list):
        return g.choice(value[1:], [*value, g.integer(-2, 2)], value * 2)
    if not isinstance(value, np.ndarray):
        return value + g.choice(-1, 1, -4, 3) if type(value) is int else value
    if value.dtype.kind == "i" and value.size and not is_data and g.integer(0, 1):
        value = value.copy()
        at = g.integer(0, value.size - 1)
        value.flat[at] = g.choice(-1, -2, 0, 1, 9, -9, int(value.flat[at]) % 100 + 1, int(value.flat[at]) % 100 - 1)
        return value
    if not value.ndim:
        return g.choice(value[None], value[None, None], value[None][:0], value[None].repeat(2))
    axis = g.integer(0, value.ndim - 1)
    size = value.shape[axis]
    changes = [value[None], value[..., None], value.ravel(), value.take(np.arange(size - 1), axis)]
    changes += [value.take(np.arange(0), axis), np.concatenate([value, value], axis)]
    return g.choice(*changes, *([value[0, ...], value.ravel()[0, ...]] if value.size else []))


def near_miss(g, case):
    """The call with one input or attr changed a little."""
    inputs, attrs = list(case.inputs), dict(case.attrs)
    at = g.choice(*range(len(inputs)), *attrs)
    holder = attrs if isinstance(at, str) else inputs
    holder[at] = _spoiled(g, holder[at], is_data=at == 0 and g.dtype not in ("int32", "int64", None))
    return Case(*inputs, **attrs)


def drawn(count, misses=1):
    """Turns a function that makes one valid call into a generator of `count`, each followed by near misses."""

    def decorate(make):
        @functools.wraps(make)
        def generate(g):
            for _ in range(count):
                yield (case := make(g))
                yield from (near_miss(g, case) for _ in range(misses))

        return generate

    return decorate


def text(g, alphabet=None, least=0, most=6):
    alphabet = alphabet or FRAGMENTS
    return b"".join(alphabet[at] for at in g.rng.integers(len(alphabet), size=g.integer(least, most)))


def texts(g, *shape, **options):
    return np.array([text(g, **options) for _ in range(int(np.prod(shape)))], object).reshape(shape)
