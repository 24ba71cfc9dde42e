"""Stage 4: lay the model out as Python modules."""
