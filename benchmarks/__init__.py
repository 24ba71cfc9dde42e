"""Measures orbuilder beside `_pb2`, protobuf-py and betterproto2. Run it with `make bench`."""
