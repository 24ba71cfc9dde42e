"""Stage 2: check the descriptors, and prepare what generated code embeds."""
