"""Remedies for a fault. One that names a dtype, device, release or add-on has been confirmed by a lookup there."""

from ..findings import Fix
from ..validation import Fault
from ..verdict import Verdict
from . import advice, builds, node

# For each cause, where to look for remedies, the smallest change first.
_SOURCES = {
    "unknown_op": (node.exact_spelling, builds.providers, node.spelling, advice.by_name),
    "deprecated_op": (node.replacement,),
    "unknown_attr": (node.attr_spelling, builds.strip_default, builds.releases),
    "missing_attr": (node.set_attr,),
    "attr_not_allowed": (node.values, builds.releases),
    "no_kernels": (advice.by_name, builds.cuda_wheel, builds.addons, builds.releases),
    "no_kernel_for_device": (advice.by_name, node.devices, builds.cuda_wheel, builds.releases),
    "constraint_mismatch": (node.label, node.values, node.devices, builds.cuda_wheel, builds.releases),
    "ambiguous_kernel": (node.values,),
    "not_in_header": (node.header_lines, node.values),
    "other": (builds.cuda_wheel,),
}


def fixes_for(verdict: Verdict, fault: Fault) -> tuple[Fix, ...]:
    fixes = tuple(fix for source in _SOURCES[fault.cause] for fix in source(verdict, fault))
    return fixes or (advice.last_resort(verdict, fault),)
