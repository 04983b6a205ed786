import numpy as np
from cases_windows import spoiled
from kernel_cases import Case, cases

MODES = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
BAD_SIZES = [[0, 2], [2, -1], [2], [2, 2, 2], [[2, 2]], 2]


@cases("ResizeBilinear", "ResizeBicubic", slack=2)
@cases("ResizeNearestNeighbor", slack=0)
def resizes(g):
    for mode in MODES:
        for most in 2, 5, 5, 9, 9, 30, 30:
            images = g.tensor(g.integer(1, 2), *g.shape(2, 1, most), g.integer(1, 4))
            yield Case(images, list(g.shape(2, 1, g.choice(3, 12, 30))), **mode)
        yield Case(g.tensor(1, 3, 4, 3), [3, 4], **mode)
        yield Case(g.tensor(0, 3, 4, 3), [2, 2], **mode)
        yield from (Case(g.tensor(batch, 7, 5, 6), size, **mode) for batch in (0, 2) for size in ([2, 3], [11, 9]))
        if g.dtype == "float32":
            yield Case(spoiled(g, g.tensor(1, 6, 6, 1, low=0)), g.choice([6, 6], [9, 4]), **mode)
            yield Case(g.tensor(2, 50, 70, 3), [170, 190], **mode)
            yield Case(g.tensor(2, 300, 200, 3), [130, 41], **mode)
            yield Case(g.tensor(1, 2, 7, 1), [1, 9000], **mode)
    if g.dtype == "float32":
        yield Case(g.tensor(1, 2, 2, 1), [3, 3], align_corners=True, half_pixel_centers=True)
        yield from (Case(g.tensor(1, 2, 2, 1), size) for size in BAD_SIZES)
        yield from (Case(g.tensor(*shape), [2, 2]) for shape in [(2, 2, 1), (1, 0, 2, 1), (1, 2, 0, 1), (1, 2, 2, 0)])


@cases("CropAndResize", slack=2)
def crops(g):
    for _ in range(16):
        image, count = g.tensor(g.integer(1, 3), *g.shape(2, 1, 9), g.integer(1, 3)), g.integer(0, 5)
        boxes = g.choice(g.rng.uniform(-0.3, 1.3, (count, 4)), g.rng.integers(-1, 6, (count, 4)) / 4)
        indices = g.tensor(count, dtype="int32", low=0, high=len(image) - 1)
        attrs = {"method": g.choice("bilinear", "nearest"), "extrapolation_value": g.choice(0.0, -7.5, float("nan"))}
        yield Case(image, np.float32(boxes), indices, list(g.shape(2, 1, 7)), **attrs)
    if g.dtype != "float32":
        return
    image, whole = g.tensor(2, 5, 4, 2), np.float32([[0, 0, 1, 1]])
    for size in range(1, 24):  # whether the last pixel falls just outside is a matter of rounding
        yield Case(g.tensor(1, size, 30 - size, 1), np.float32([[0, 0, 1, 1], [1, 1, 0, 0]]), [0, 0], [size + 6, 14])
    yield Case(spoiled(g, image), whole, [1], [9, 4])
    yield Case(image, g.tensor(40, 4, low=0, high=1), [1, 0] * 20, [30, 31])
    yield from (Case(image, whole, [0], size) for size in BAD_SIZES)
    yield from (Case(image, whole, indices, [2, 2]) for indices in ([2], [-1], [0, 0], 0, [[0]]))
    for boxes in [[np.nan, 0, 1, 1]], [[0, 0, np.inf, 1]], [[0, 0, 1]], [0, 0, 1, 1], [[-1e30, 0, 1e30, 1]]:
        yield Case(image, np.float32(boxes), [0], [3, 3])
    for shape in (0,), (0, 4), (0, 3), (2, 0):
        yield Case(image, g.tensor(*shape), np.int32([]), [2, 2])
    for shape in (2, 2, 1), (1, 0, 2, 1), (1, 2, 2, 0), (0, 2, 2, 1):
        yield Case(g.tensor(*shape), whole, [0], [2, 2])
    yield Case(image, whole, [0], [2, 2], method="bicubic")


@cases("ImageProjectiveTransformV3", slack=2)
def transforms(g):
    for interpolation in "NEAREST", "BILINEAR":
        for fill_mode in "CONSTANT", "NEAREST", "REFLECT", "WRAP":
            for low in 1, 1, 1, 1, 1, 0:
                images = g.tensor(g.integer(low, 3), *g.shape(2, low, 6), g.integer(low, 3), high=100)
                shape = (g.choice(1, len(images)), 8)
                matrices = g.choice(g.rng.uniform(-3, 3, shape), g.rng.integers(-6, 7, shape) / 2)
                matrices[:, 6:] *= g.choice(0, 0.1, 1)
                inputs = images, np.float32(matrices), list(g.shape(2, 1, 8)), g.choice(0.0, 7.5)
                yield Case(*inputs, interpolation=interpolation, fill_mode=fill_mode)
    if g.dtype == "float32":
        images, same = g.tensor(2, 3, 3, 1), np.float32([[1, 0, 0, 0, 1, 0, 0, 0]])
        calls = [(images, same, size, 0.0) for size in BAD_SIZES]
        calls += [(images, matrices, [2, 2], 0.0) for matrices in (same[0], same[:, :6], same.repeat(3, 0))]
        calls += [(images[0], same, [2, 2], 0.0), (images, same, [2, 2], [0.0]), (images, same, [4, 4], np.nan)]
        calls += [(spoiled(g, images), same, [3, 3], 0.0), (images, same * np.nan, [2, 2], 1.0)]
        calls += [(g.tensor(2, 60, 60, 3), same + g.tensor(2, 8) / 1000, [90, 80], 1.0)]
        yield from (Case(*inputs, interpolation=how) for inputs in calls for how in ("NEAREST", "BILINEAR"))


@cases("NonMaxSuppressionV2", "NonMaxSuppressionV3", "NonMaxSuppressionV4", "NonMaxSuppressionV5")
def suppressions(g):
    version = int(g.op[-1])

    def call(boxes, scores, size=10, iou=0.5, least=-np.inf, sigma=0.0):
        dtype = g.dtype if version == 5 else g.choice("float32", g.dtype)
        limits = [g.array(value, dtype) for value in (iou, least, sigma)[: (1, 2, 2, 3)[version - 2]]]
        attrs = {"pad_to_max_output_size": g.choice(True, False)} if version > 3 else {}
        return Case(g.array(boxes), g.array(scores), size, *limits, **attrs)

    for count in [0, 1, 2, 400, 3000] + [8, 30] * 30:
        corners = g.rng.uniform(0, 1, (count, 2))
        small = np.hstack([corners, corners + g.rng.uniform(0, 0.3, (count, 2))])
        boxes = g.array(g.choice(small, g.rng.uniform(-1, 1, (count, 4)), g.rng.integers(0, 4, (count, 4))))
        scores = g.array(g.choice(g.rng.random(count), g.rng.integers(-2, 4, count) / 4))
        if count < 100:
            boxes, scores = g.choice(boxes, boxes, spoiled(g, boxes)), g.choice(scores, scores, spoiled(g, scores))
        limits = g.choice(0.0, 0.25, 0.3, 0.5, 1.0), g.choice(-np.inf, -1, 0, 0.25), g.choice(0, 0, 0.1, 0.5)
        yield call(boxes, scores, g.choice(0, 3, 20, 500), *limits)
    chain = np.arange(300)[:, None] * [0, 1, 0, 1] + [0, 0, 1, 4]  # each box overlaps only the next by over a half
    yield call(chain, np.ones(300), 1000)
    yield call(np.tile(chain[:40], (150, 1)), g.rng.random(6000) - np.tile(np.arange(40), 150), 100)
    boxes, scores = chain[:3], [1, 2, 3]
    for limits in {"size": -1}, {"size": [1]}, {"iou": -0.1}, {"iou": 1.1}, {"iou": np.nan}, {"iou": [0.5]}:
        yield call(boxes, scores, **limits)
    for limits in (
        {"least": np.nan},
        {"least": [0]},
        {"sigma": -1},
        {"sigma": np.nan},
        {"sigma": np.inf},
        {"sigma": [1]},
    ):
        yield call(boxes, scores, **limits)
    yield from (call(*pair) for pair in [(boxes[:, :3], scores), (boxes, [1, 2]), (boxes, [scores]), ([], [])])


@cases("RGBToHSV", "HSVToRGB")
def colors(g):
    for shape in (3,), (40, 3), (2, 3, 4, 3), (0, 3), (), (3, 4), (3, 0), (150, 150, 3):
        yield Case(g.tensor(*shape, low=0, high=1))
    yield Case(g.tensor(60, 3))
    yield Case(g.array(g.rng.integers(-1, 4, (100, 3)) / 2))
    yield Case(spoiled(g, g.tensor(100, 3, low=0, high=1)))
