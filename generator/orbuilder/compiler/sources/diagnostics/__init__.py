"""Say what is wrong with the sources, and what to do about it."""
