"""The HTML API reference, rendered from the same model as the code."""
