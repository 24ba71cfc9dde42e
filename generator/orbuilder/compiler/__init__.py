"""From descriptors, through a frozen model, to Python source."""
