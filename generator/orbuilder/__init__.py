"""Typed, immutable, Java-style Python classes from .proto schemas.

PYTEST_DONT_REWRITE: or pytest warns of a plugin's package that was imported before it started.
"""
