"""Messages in the wording of builds that cannot run here: mobile, Serving, plug-ins, GPUs and releases before 1.13."""

HALF_CHOLESKY = """\
No OpKernel was registered to support Op 'Cholesky' used by {{node gp/chol}} with these attrs: [T=DT_HALF]
Registered devices: [CPU]
Registered kernels:
  device='CPU'; T in [DT_FLOAT]
  device='CPU'; T in [DT_DOUBLE]
  device='CPU'; T in [DT_COMPLEX64]
  device='CPU'; T in [DT_COMPLEX128]

\t [[gp/chol]]
"""
METAL_GROUP = """Metal device set to: Apple M2
InvalidArgumentError: Cannot assign a device for operation net/dense/MatMul/ReadVariableOp: Could not satisfy explicit \
device specification '' because the node {{colocation_node net/dense/MatMul/ReadVariableOp}} was colocated with a \
group of nodes that required incompatible device '/job:localhost/replica:0/task:0/device:GPU:0'. All available devices \
[/job:localhost/replica:0/task:0/device:CPU:0, /job:localhost/replica:0/task:0/device:GPU:0].
Colocation Debug Info:
Colocation group had the following types and supported devices:
Root Member(assigned_device_name_index_=2 requested_device_name_='/job:localhost/replica:0/task:0/device:GPU:0' \
assigned_device_name_='/job:localhost/replica:0/task:0/device:GPU:0' \
resource_device_name_='/job:localhost/replica:0/task:0/device:GPU:0' supported_device_types_=[CPU] possible_devices_=[]
ReadVariableOp: GPU CPU
ResourceApplyAdaMax: CPU
_Arg: GPU CPU

Colocation members, user-requested devices, and framework assigned devices, if any:
  net_dense_resource (_Arg)  framework assigned device=/job:localhost/replica:0/task:0/device:GPU:0
  net/dense/MatMul/ReadVariableOp (ReadVariableOp)
  Adamax/update/ResourceApplyAdaMax (ResourceApplyAdaMax) /job:localhost/replica:0/task:0/device:GPU:0

\t [[{{node net/dense/MatMul/ReadVariableOp}}]] [Op:__inference_train_function_810]
"""

# Each with the cause, op and device of its findings.
WRITTEN = {
    "android-few-dtypes": (
        """java.lang.IllegalArgumentException: No OpKernel was registered to support Op 'Less' with these attrs.  \
Registered devices: [CPU], Registered kernels:
  device='CPU'; T in [DT_FLOAT]

\t [[Node: rnn/while/Less = Less[T=DT_INT32, _device="/device:GPU:0"](rnn/while/Merge, rnn/while/Less/Enter)]]
\tat org.tensorflow.Session.run(Native Method)
""",
        [("constraint_mismatch", "Less", "CPU")],
    ),
    "ios-no-kernels": (
        """Could not create TensorFlow Graph: Invalid argument: No OpKernel was registered to support Op 'StringSplit' \
with these attrs.  Registered kernels:
  <no registered kernels>
\t [[Node: words = StringSplit[skip_empty=true](text, words/delimiter)]]
""",
        [("no_kernels", "StringSplit", "CPU")],
    ),
    "android-no-list": (
        """Error during inference: Invalid argument: No OpKernel was registered to support Op 'Rsqrt' with these attrs
\t [[Node: norm/scale = Rsqrt[T=DT_FLOAT](norm/add)]]
""",
        [("no_kernel_for_device", "Rsqrt", "CPU")],
    ),
    "android-unknown-op": (
        "org.tensorflow.TensorFlowException: Op type not registered 'Softmax' in binary running on localhost.",
        [("unknown_op", "Softmax", None)],
    ),
    "android-start-up": (
        """E op_kernel.cc:1148] OpKernel ('op: "Dot" device_type: "CPU"') for unknown op: Dot
E op_kernel.cc:1148] OpKernel ('op: "Dash" device_type: "CPU"') for unknown op: Dash
""",
        [("other", None, None)],
    ),
    "serving-text": (
        "Loading servable: {name: tagger version: 3} failed: NOT_FOUND: Op type not registered 'RegexSplitWithOffsets' "
        "in binary running on 0b7c. Make sure the Op and Kernel are registered in the binary running in this process.",
        [("unknown_op", "RegexSplitWithOffsets", None)],
    ),
    "serving-python": (
        "failed: Not found: Op type not registered 'PyFunc' in binary running on 0b7c.",
        [("unknown_op", "PyFunc", None)],
    ),
    "lost-function": (
        "Op type not registered '__inference_call_42' in binary running on host.",
        [("other", None, None)],
    ),
    "old-import": (
        "ValueError: No op named SSTableReaderV2 in defined operations.",
        [("unknown_op", "SSTableReaderV2", None)],
    ),
    "old-key-error": ("    op_def = op_dict[node.op]\nKeyError: u'GatherTree'\n", [("unknown_op", "GatherTree", None)]),
    "old-attr": (
        "NodeDef mentions attr 'dilations' not in Op<name=Conv2D; signature=input:T, filter:T -> output:T; "
        "attr=T:type,allowed=[DT_HALF, DT_FLOAT]; attr=strides:list(int); attr=use_cudnn_on_gpu:bool,default=true; "
        'attr=padding:string,allowed=["SAME", "VALID"]>; NodeDef: stem/conv = Conv2D[T=DT_FLOAT, '
        'dilations=[1, 1, 1, 1], padding="SAME", strides=[1, 2, 2, 1], use_cudnn_on_gpu=true](image, stem/w).',
        [("unknown_attr", "Conv2D", None)],
    ),
    "old-pin": (
        "Cannot assign a device to node 'fc/mul': Could not satisfy explicit device specification '/device:GPU:0' "
        "because no devices matching that specification are registered in this process; available devices: "
        "/job:localhost/replica:0/task:0/cpu:0\n"
        '\t [[Node: fc/mul = MatMul[T=DT_FLOAT, _device="/device:GPU:0"](a, b)]]',
        [("other", "MatMul", "GPU")],
    ),
    "old-group": (
        """Cannot assign a device for operation 'names': Could not satisfy explicit device specification \
'/device:GPU:0' because no supported kernel for GPU devices is available.
Colocation Debug Info:
Colocation group had the following types and devices:
Identity: GPU CPU
AsString: CPU
\t [[Node: names = AsString[T=DT_INT32, fill=" ", _device="/device:GPU:0"](ids)]]
""",
        [("no_kernel_for_device", "AsString", "GPU")],
    ),
    "quoted-device": (
        """NotFoundError: No registered 'AsString' OpKernel for 'GPU' devices compatible with node {{node names}}
\t.  Registered:  device='CPU'

\t [[names]]
""",
        [("no_kernel_for_device", "AsString", "GPU")],
    ),
    "quoted-device-plugin": (
        """No registered 'RngReadAndSkip' OpKernel for 'GPU' devices compatible with node {{node RngReadAndSkip}}
\t.  Registered:  device='CPU'
 [Op:RngReadAndSkip]
""",
        [("no_kernel_for_device", "RngReadAndSkip", "GPU")],
    ),
    "android-switch": (
        """No OpKernel was registered to support Op 'Switch' with these attrs.  Registered devices: [CPU], \
Registered kernels:
  device='GPU'; T in [DT_BOOL]
  device='CPU'; T in [DT_FLOAT]
  device='CPU'; T in [DT_INT32]

\t [[Node: norm/cond/Switch = Switch[T=DT_BOOL](training, training)]]
""",
        [("constraint_mismatch", "Switch", "CPU")],
    ),
    "tpu-compiler": (
        "Unique (No registered 'Unique' OpKernel for XLA_TPU_JIT devices compatible with node {{node ids}})",
        [("no_kernel_for_device", "Unique", "XLA_TPU_JIT")],
    ),
    "attrs-without-colon": (HALF_CHOLESKY.replace("attrs:", "attrs"), [("constraint_mismatch", "Cholesky", "CPU")]),
    "unstated-label": (
        """No registered 'AsString' OpKernel for CPU devices compatible with node {{node names}}
\t.  Registered:  device='CPU'

\t [[names]]
""",
        [("constraint_mismatch", "AsString", "CPU")],
    ),
    "custom-op": (
        """No OpKernel was registered to support Op 'FarthestPoint' used by {{node fps}} with these attrs: [npoint=512]
Registered devices: [CPU]
Registered kernels:
  device='GPU'

\t [[fps]]
""",
        [("no_kernel_for_device", "FarthestPoint", "CPU")],
    ),
    "directml-cudnn": (
        """No OpKernel was registered to support Op ‘CudnnRNN’ used by {{node CudnnRNN}} with these attrs: [seed=0, \
T=DT_FLOAT, rnn_mode=“lstm”] Registered devices: [CPU, GPU] Registered kernels: <no registered kernels> [[CudnnRNN]]""",
        [("no_kernels", "CudnnRNN", "CPU")],
    ),
    "directml-twice": (
        "Multiple OpKernel registrations match NodeDef at the same priority '{{node AssignVariableOp}}': 'op: "
        '"AssignVariableOp" device_type: "GPU" host_memory_arg: "resource"\' and \'op: "AssignVariableOp" '
        'device_type: "GPU" host_memory_arg: "resource"\' [Op:AssignVariableOp]',
        [("ambiguous_kernel", "AssignVariableOp", "GPU")],
    ),
    "metal-group": (METAL_GROUP, [("no_kernel_for_device", "ResourceApplyAdaMax", "GPU")]),
    "metal-xla": ("NOT_FOUND: could not find registered platform with id: 0x1173", [("other", None, None)]),
    "soft-group": (
        """W colocation_graph.cc:1016] Failed to place the graph without changing the devices of some resources. Some \
of the operations (that had to be colocated with resource generating operations) are not supported on the resources' \
devices. Current candidate devices are [
  /job:localhost/replica:0/task:0/device:CPU:0].
See below for details of this colocation group:
Colocation Debug Info:
Colocation group had the following types and supported devices:
Root Member(assigned_device_name_index_=-1 requested_device_name_='/device:GPU:0' assigned_device_name_='' \
resource_device_name_='/device:GPU:0' supported_device_types_=[CPU] possible_devices_=[]
IteratorGetNext: CPU GPU
OneShotIterator: CPU

Colocation members, user-requested devices, and framework assigned devices, if any:
  input/once (OneShotIterator) /device:GPU:0
  input/next (IteratorGetNext) /device:GPU:0
""",
        [("no_kernel_for_device", "OneShotIterator", "GPU")],
    ),
    "eager-pin-no-kernel": (
        "Could not satisfy device specification '/job:localhost/replica:0/task:0/device:GPU:0'. "
        "enable_soft_placement=0. Supported device types [CPU]. All available devices "
        "[/job:localhost/replica:0/task:0/device:GPU:0, /job:localhost/replica:0/task:0/device:CPU:0]. "
        "[Op:AsString]",
        [("no_kernel_for_device", "AsString", "GPU")],
    ),
    "xla-blockers": (
        """Function invoked by the following node is not compilable: {{node __inference_f_9}} = \
__inference_f_9[_XlaMustCompile=true](dummy_input).
Uncompilable nodes:
names: unsupported op: No registered 'AsString' OpKernel for XLA_GPU_JIT devices compatible with node {{node names}}
\tStacktrace:
\t\tNode: __inference_f_9, function:
\t\tNode: names, function: __inference_f_9

spans: unsupported op: No registered 'RaggedRange' OpKernel for XLA_GPU_JIT devices compatible with node {{node spans}}
\tStacktrace:
\t\tNode: __inference_f_9, function:
\t\tNode: spans, function: __inference_f_9
""",
        [("no_kernel_for_device", "AsString", "XLA_GPU_JIT"), ("no_kernel_for_device", "RaggedRange", "XLA_GPU_JIT")],
    ),
    "lite-old-flex": (
        "Regular TensorFlow ops are not supported by this interpreter. Make sure you apply/link the Flex delegate "
        "before inference.\nNode number 12 (FlexTensorListReserve) failed to prepare.",
        [("unknown_op", "TensorListReserve", None)],
    ),
    "lite-builtin": (
        "Cannot create interpreter: Didn't find op for builtin opcode 'CONV_2D' version '5'\nRegistration failed.",
        [("unknown_op", "CONV_2D", None)],
    ),
    "lite-edge-tpu": (
        "Encountered unresolved custom op: edgetpu-custom-op.Node number 0 (edgetpu-custom-op) failed to prepare.",
        [("unknown_op", "edgetpu-custom-op", None)],
    ),
    "lite-summary": (
        """failed while converting: 'main': Ops that can be supported by the flex runtime (enabled via setting the \
-emit-select-tf-ops flag):
\ttf.Erf {device = ""}
\ttf.Roll {device = ""}Ops that need custom implementation (enabled via setting the -emit-custom-ops flag):
\ttf.Cross {device = ""}
""",
        [("unknown_op", "Erf", None), ("unknown_op", "Roll", None), ("unknown_op", "Cross", None)],
    ),
    "deprecation-log": (
        "W op_def_util.cc:371] Op TopK is deprecated. It will cease to work in GraphDef version 7. Use TopKV2 instead.",
        [("deprecated_op", "TopK", None)],
    ),
    "cuda-code": ("INTERNAL: no kernel image is available for execution on the device", [("other", None, None)]),
}
