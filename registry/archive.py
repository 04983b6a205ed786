"""The container under snapshots and the history index: a ZIP of one JSON line per op, in small shards.

A question about one op unpacks one shard and parses one line.
"""

import io
import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .errors import KexploreError
from .files import StrPath, read_bytes, write_bytes
from .limits import SNAPSHOT_BYTES, size_text
from .records import words

FORMAT = 1
_MANIFEST = "manifest.json"
_SHARD_BYTES = 300_000  # about 2 ms to unpack
_DAMAGE = (zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError, NotImplementedError)
_NONSENSE = (ValueError, LookupError, TypeError, AttributeError)


def _line(record: Any) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode()


def write_archive(path: StrPath, manifest: Mapping[str, Any], records: Mapping[str, Any]) -> None:
    """The same arguments always give the same bytes."""
    shards: list[dict[str, bytes]] = []
    size = _SHARD_BYTES
    for name in sorted(records):
        if size >= _SHARD_BYTES:
            shards.append({})
            size = 0
        shards[-1][name] = _line(records[name])
        size += len(shards[-1][name])
    members = {_MANIFEST: _line({"format": FORMAT, **manifest, "shards": [list(shard) for shard in shards]})}
    members |= {f"ops/{number}.jsonl": b"\n".join(shard.values()) for number, shard in enumerate(shards)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_LZMA)
    write_bytes(path, buffer.getvalue())


class Archive:
    def __init__(self, path: StrPath) -> None:
        self.path = os.fspath(path)
        self._lines: dict[int, list[bytes]] = {}
        data = read_bytes(path, SNAPSHOT_BYTES)
        not_ours = KexploreError(f"{self.path} is not a kexplore snapshot; `kexplore capture` makes one")
        if not b"PK\3\4".startswith(data[:4]):
            raise not_ours
        with self.reading():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
            if _MANIFEST not in self._zip.namelist():
                raise not_ours
            if sum(member.file_size for member in self._zip.infolist()) > SNAPSHOT_BYTES:
                raise KexploreError(f"the snapshot {self.path} unpacks past the limit of {size_text(SNAPSHOT_BYTES)}")
            self.manifest: dict[str, Any] = json.loads(self._member(_MANIFEST))
            if self.manifest["format"] > FORMAT:
                raise KexploreError(
                    f"{self.path} has snapshot format {self.manifest['format']}, newer than the format {FORMAT} "
                    "that this kexplore reads; upgrade kexplore"
                )
            shards = enumerate(self.manifest["shards"])
            self.places = {name: (number, line) for number, names in shards for line, name in enumerate(names)}
            words(self.places)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turns any failure to make sense of the file into one message."""
        try:
            yield
        except (*_DAMAGE, *_NONSENSE):
            raise KexploreError(f"the snapshot {self.path} is truncated or damaged; copy or capture it again") from None

    def _member(self, name: str) -> bytes:
        with self._zip.open(name) as member:
            return member.read(self._zip.getinfo(name).file_size + 1)

    def record(self, name: str) -> Any:
        number, line = self.places[name]
        if number not in self._lines:
            self._lines[number] = self._member(f"ops/{number}.jsonl").split(b"\n")
        return json.loads(self._lines[number][line])
