"""Protobuf messages. Importing them costs about 30 ms, so short commands leave this package alone."""

from google.protobuf.message import DecodeError

from . import kexplore_pb2 as pb

# What damaged bytes raise. The last two come from protobuf's pure-Python parser, which TensorFlow users often turn on.
UNPARSABLE = (DecodeError, UnicodeDecodeError, RecursionError)

__all__ = ["UNPARSABLE", "pb"]
