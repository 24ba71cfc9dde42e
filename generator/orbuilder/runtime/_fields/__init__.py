"""One handler for each kind of field, and the views of lists and maps."""
