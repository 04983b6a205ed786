"""Where a capture goes. It is checked before the slow work, and again before writing."""

import os
from typing import NamedTuple, Self

from ..catalog import capture_path
from ..errors import KexploreError
from .captured import Captured


class Destination(NamedTuple):
    target: str  # what to give to --target
    path: str
    force: bool

    @classmethod
    def named(cls, name: str, force: bool = False) -> Self:
        """In the user's data directory."""
        return cls(name.strip(), capture_path(name.strip()), force)._unused()

    @classmethod
    def file(cls, path: str, force: bool = False) -> Self:
        path = os.path.expanduser(path)
        if os.path.isdir(path or "."):
            raise KexploreError(
                f"{path or '.'} is a folder; -o takes a file, such as {os.path.join(path, 'build.kxs')}"
            )
        if not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise KexploreError(f"cannot write {path}: there is no folder {folder}")
        return cls(path, path, force)._unused()

    def _unused(self) -> Self:
        if os.path.isfile(self.path) and not self.force:
            what = self.path if self.target == self.path else f"a capture named `{self.target}`"
            raise KexploreError(f"{what} already exists; --force replaces it")
        return self

    def save(self, captured: Captured) -> None:
        try:
            os.makedirs(os.path.dirname(self.path) or ".", exist_ok=True)
        except OSError as error:
            raise KexploreError(f"cannot write {self.path}: {error.strerror}") from None
        captured.write(self._unused().path)
