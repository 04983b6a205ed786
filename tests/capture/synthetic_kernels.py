"""Runs beside TensorFlow: registers rival kernels for `Abs` through the C API, one label for each contest."""

import ctypes
import itertools
import os

import tensorflow as tf

library = ctypes.CDLL(os.path.join(tf.sysconfig.get_lib(), "libtensorflow_framework.so.2"))
library.TF_NewKernelBuilder.restype = library.TF_NewStatus.restype = ctypes.c_void_p
status = ctypes.c_void_p(library.TF_NewStatus())
rivals = [("CPU", 0, 1), ("CPU", 1, 1), ("CPU", 2, 1), ("CPU", 1, 2), ("DEFAULT", 0, 1), ("DEFAULT", 3, 1)]
contests = [contest for size in (1, 2, 3) for contest in itertools.product(rivals, repeat=size)]
for number, contest in enumerate(contests):
    for device, priority, dtype in contest:
        builder = ctypes.c_void_p(library.TF_NewKernelBuilder(b"Abs", device.encode(), None, None, None))
        library.TF_KernelBuilder_Label(builder, b"contest%d" % number)
        library.TF_KernelBuilder_Priority(builder, priority)
        library.TF_KernelBuilder_TypeConstraint(builder, b"T", dtype, status)
        library.TF_RegisterKernelBuilder(f"{device} {priority}".encode(), builder, status)
        assert library.TF_GetCode(status) == 0
