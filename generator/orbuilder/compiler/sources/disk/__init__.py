"""The .proto files on disk: where they are, what they are named and what they import."""
