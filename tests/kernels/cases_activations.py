from kernel_cases import Case, cases


@cases("LeakyRelu")
def slopes(g):
    for alpha in (0.2, 2.0, 0.0):
        yield Case(g.tensor(2, 5), alpha=alpha)


@cases("Softmax", slack=2)
def rows(g):
    for shape in [(), (3,), (2, 5), (2, 3, 4), (0, 3), (3, 0)]:
        yield Case(g.tensor(*shape))
