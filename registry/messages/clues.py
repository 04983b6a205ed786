"""Phrases that give away a release or a platform. They are written as they are matched, without spaces."""

OLD_WORDING = "withtheseattrs."

# The first and last release that may print each phrase.
WORDINGS = {
    OLD_WORDING: ("0.0", "1.13"),
    "ensorflow_core": ("1.15", "2.1"),
    "findvaliddevicefornode": ("0.0", "2.2"),
    "finddevicefornode": ("2.0", "99.0"),
    "Graphexecutionerror": ("2.5", "99.0"),
    "tf.contrib,accessing": ("0.0", "2.13"),
    "tf.contrib(e.g.": ("2.14", "99.0"),
}

CUDA_FAILED = "CUDA failed"
# What else calls itself GPU.
PLUGINS = ("Metal", "DirectML", "ROCm", "a device plug-in")
CLUES = {
    **dict.fromkeys(("Metaldevice", "tensorflow-metal", "metal_plugin", "name:METAL"), "Metal"),
    # On macOS there is no CUDA.
    **dict.fromkeys(('File"/Users/', "definedat/Users/", "/opt/homebrew/"), "Metal"),
    **dict.fromkeys(("DirectML", "directml", "name:DML"), "DirectML"),
    **dict.fromkeys(("tensorflow-rocm", "stream_executor/rocm"), "ROCm"),
    "physicalPluggableDevice": "a device plug-in",
    **dict.fromkeys(("calltocuInit", "dlopensomeGPUlibraries", "Couldnotfindcudadrivers"), CUDA_FAILED),
}


def plugin_name(clues: frozenset[str]) -> str:
    return next((name for name in PLUGINS if name in clues), "")
