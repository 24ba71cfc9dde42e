"""Stage 5: update the output folder."""
