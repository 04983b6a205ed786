from collections.abc import Iterator
from typing import Any

import numpy as np

UNARY = """Abs Neg Sign Square Reciprocal Inv Exp Expm1 Floor Ceil Round Rint Sin Cos Tan Atan Sinh Cosh Tanh Asinh
    IsNan IsInf IsFinite Erf Erfc Relu Relu6 LeakyRelu Elu Selu Softplus Softsign Sigmoid Softmax LogSoftmax L2Loss"""
IN_UNIT = "Sqrt Rsqrt Log Log1p Asin Acos Atanh Lgamma"
BINARY = """Add AddV2 Sub Mul MulNoNan RealDiv Div TruncateDiv FloorDiv DivNoNan Xdivy Xlogy Mod TruncateMod FloorMod
    Pow SquaredDifference Maximum Minimum Atan2 Equal NotEqual Less LessEqual Greater GreaterEqual Complex MatMul"""
INTEGER = "BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift FloorDiv FloorMod"


def cases(size: Any) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    x, y, unit = size.floats(), size.floats(), size.floats(low=0.01, high=0.99)
    z, mask, axis = x + 1j * y, x > 0, np.array(1, np.int32)
    batch = size.floats(size.side // 10 or 2, *[100 if size.large else 3] * 2)
    groups = [
        (UNARY, [x]),
        (IN_UNIT, [unit]),
        ("Acosh", [unit + 1]),
        (BINARY, [unit, np.abs(y)]),
        (INTEGER, [size.ints(), size.ints(low=1, high=20)]),
        ("Invert", [size.ints()]),
        ("LogicalNot", [mask]),
        ("LogicalAnd LogicalOr", [mask, y > 0]),
        ("Real Imag Conj Angle ComplexAbs", [z]),
        ("Select SelectV2", [mask, x, y]),
        ("ClipByValue", [x, np.array(0, np.float32), np.array(1, np.float32)]),
        ("AddN", [[x, y, unit]]),
        ("BiasAdd", [x, y[0]]),
        ("Reshape", [x, np.array([2, -1], np.int32)]),
        ("BatchMatMul BatchMatMulV2", [batch, batch]),
        ("Sum Prod Mean Max Min EuclideanNorm ArgMax ArgMin Cumsum", [x, axis]),
        ("Cumprod", [1 + x / 100, axis]),
        ("All Any", [mask, axis]),
    ]
    for ops, inputs in groups:
        for op in ops.split():
            yield op, inputs, {}
    yield "BatchMatMulV3", [batch, batch], {"Tout": "float32"}
    yield "CheckNumerics", [x], {"message": "x"}
    yield "Cast", [x], {"DstT": "int32"}
    yield "Bitcast", [x], {"type": "int32"}
