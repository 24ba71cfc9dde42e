"""The `orbuilder` command and the protoc plugin."""
