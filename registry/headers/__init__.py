"""Selective-registration headers (ops_to_register.h): reading, writing, and how well one fits a build."""

from .reader import read_header

__all__ = ["read_header"]
