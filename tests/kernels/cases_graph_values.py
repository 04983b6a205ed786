from kernel_cases import Case, cases


@cases("Identity", "Snapshot", "StopGradient", slack=0)
def unchanged(g):
    yield from (Case(g.tensor(*shape)) for shape in ((), (0, 2), (2, 3)))


@cases("PlaceholderWithDefault", over="dtype", slack=0)
def default(g):
    yield from (Case(g.tensor(2), shape=shape) for shape in ([2], [3], None))


@cases("IdentityN", over="", slack=0)
def several(g):
    yield Case([g.tensor(2, dtype=dtype) for dtype in ("float16", "string", "bool")])
    yield Case([])


@cases("Assert", over="")
def conditions(g):
    for condition in (True, False, [True], []):
        yield Case(g.array(condition, "bool"), [g.tensor(5, dtype="int32"), g.tensor(dtype="string")], summarize=2)
