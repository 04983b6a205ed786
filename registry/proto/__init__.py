"""Protobuf messages. Importing them costs about 30 ms, so short commands leave this package alone."""

from . import kexplore_pb2 as pb

__all__ = ["pb"]
