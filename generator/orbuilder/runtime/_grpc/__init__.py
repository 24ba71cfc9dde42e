"""What generated clients and servicers run on."""
