"""The bases of generated classes, and the functions on any message."""
