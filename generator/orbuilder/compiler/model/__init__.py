"""Stage 3: decide every class, method, name and type."""
