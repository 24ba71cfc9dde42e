"""What ties a generated module to the runtime."""
