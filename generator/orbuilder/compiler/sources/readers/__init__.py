"""Get descriptors from protoc, from descriptor sets and from installed modules."""
