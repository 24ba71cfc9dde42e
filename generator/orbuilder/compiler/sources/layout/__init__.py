"""Choose the include roots, which give each source its name."""
