from kernel_cases import Case, cases

LENGTHS = [1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 30, 64, 101]


@cases("FFT", "IFFT", "FFT2D", "IFFT2D", slack=5)
def complex_signals(g):
    for length in LENGTHS:
        yield Case(g.tensor(*g.shape(g.integer(0, 3)), length, low=-1, high=1))
    yield Case(g.tensor(2, 260, 256, low=-0.01, high=0.01))
    yield from (Case(g.tensor(*shape)) for shape in [(), (3,), (0,), (2, 0), (0, 3), (0, 2, 2)])


@cases("RFFT", "IRFFT", over="Treal", slack=5)
def real_signals(g):
    double = g.dtype == "float64"
    matching, other = ("complex64", "complex128")[double], ("complex128", "complex64")[double]

    def call(shape, length, complex=matching):
        if g.op == "RFFT":
            return Case(g.tensor(*shape, low=-1, high=1), length, Tcomplex=complex)
        return Case(g.tensor(*shape, dtype=complex, low=-1, high=1), length, Treal=g.dtype)

    for length in LENGTHS:
        needed = length if g.op == "RFFT" else length // 2 + 1
        for size in needed, needed + g.integer(1, 9), max(needed - 1, 1):
            yield call((*g.shape(g.integer(0, 2)), size), [length])
    yield from (call((2, 4), length) for length in ([-1], 4, [2, 4], [[4]], [2**31 - 1]))
    yield from (call(*pair) for pair in [((), [1]), ((0, 4), [4]), ((0, 2), [8]), ((2, 0), [0]), ((0, 4), [0])])
    yield call((4,), [4], other)
    yield call((4400, 30), [23])
