"""Typed, immutable, Java-style Python classes from .proto schemas."""
