"""Running a kernel with NumPy's floating-point warnings off: `quiet().run(function, *arguments)`."""

from collections.abc import Callable
from contextvars import Context
from typing import Any

import numpy as np


class _InErrstate:
    def run(self, function: Callable[..., Any], /, *arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return function(*arguments)


quiet: Callable[[], Context | _InErrstate] = _InErrstate
if not np.__version__.startswith("1."):
    # NumPy 2 keeps the setting in a context variable. Copying a context takes 30 ns, and `errstate` 25 times that.
    _context = Context()
    _context.run(np.seterr, all="ignore")
    quiet = _context.copy
