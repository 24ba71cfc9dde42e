"""Stage 1: find the schemas, and have protoc turn them into descriptors."""
