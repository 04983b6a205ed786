"""Reading within a limit and writing atomically, with errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from .errors import KexploreError
from .limits import size_text

StrPath = str | os.PathLike[str]


def read_stream(stream: BinaryIO, limit: int, name: str) -> bytes:
    """Everything in a stream whose size is not known beforehand."""
    chunks, total = [], 0
    while chunk := stream.read(1 << 22):
        total += len(chunk)
        if total > limit:
            raise KexploreError(f"{name} is larger than the limit of {size_text(limit)}")
        chunks.append(chunk)
    return b"".join(chunks)


def read_bytes(path: StrPath, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise KexploreError(f"{os.fspath(path)} is {size_text(size)}, past the limit of {size_text(limit)}")
            # Pipes and devices report no size.
            return file.read() if size else read_stream(file, limit, os.fspath(path))
    except OSError as error:
        raise KexploreError(f"cannot read {os.fspath(path)}: {error.strerror}") from None


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


@contextmanager
def atomic_writer(path: StrPath) -> Iterator[BinaryIO]:
    """A file that appears at `path` whole or not at all."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # Renaming over /dev/null or a pipe would replace it.
            with open(path, "wb") as file:
                yield file
            return
        final = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(final), f".kexplore-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(final).st_mode)
            os.replace(draft, final)
        finally:
            with suppress(OSError):
                os.unlink(draft)
    except OSError as error:
        raise KexploreError(f"cannot write {os.fspath(path)}: {error.strerror or error}") from None


def write_bytes(path: StrPath, data: bytes) -> None:
    with atomic_writer(path) as file:
        file.write(data)
