"""The version of orbuilder, kept here so that a standalone copy of the runtime knows its own."""

__version__ = "0.3.0"
