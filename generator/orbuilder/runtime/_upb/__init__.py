"""Everything that knows the ways of upb, the C core of the protobuf package."""
