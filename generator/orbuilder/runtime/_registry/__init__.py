"""A package's descriptor pool, and finding types in it."""
