"""Which schema files common packages own, and which module holds a file's descriptor."""

import os

# Files are listed one by one. Other packages, or none, own the rest of these folders.
_STEMS = {
    "googleapis-common-protos": {
        "google/api": (
            "annotations auth backend billing client config_change consumer context control "
            "distribution documentation endpoint error_reason field_behavior field_info http "
            "httpbody label launch_stage log logging metric monitored_resource monitoring policy "
            "quota resource routing service source_info system_parameter usage visibility"
        ),
        "google/cloud": "common_resources extended_operations",
        "google/cloud/location": "locations",
        "google/gapic/metadata": "gapic_metadata",
        "gapic/metadata": "gapic_metadata",  # the same file, as release 1.70 names it
        "google/logging/type": "http_request log_severity",
        "google/longrunning": "operations",
        "google/rpc": "code error_details http status",
        "google/rpc/context": "attribute_context audit_context",
        "google/type": (
            "calendar_period color date datetime dayofweek decimal expr fraction interval latlng "
            "localized_text money month phone_number postal_address quaternion timeofday"
        ),
    },
    "grpc-google-iam-v1": {
        "google/iam/v1": "iam_policy options policy resource_policy_member",
        "google/iam/v1/logging": "audit_data",
    },
    "protobuf": {"google/protobuf": "json_enumvalue_options json_options"},
    "protovalidate": {"buf/validate": "validate"},
}

_DISTRIBUTIONS = {
    f"{folder}/{stem}.proto": distribution
    for distribution, folders in _STEMS.items()
    for folder, stems in folders.items()
    for stem in stems.split()
}

_IRREGULAR_MODULES = {
    # `operations_pb2` only re-exports this module, and imports grpc if it can.
    "google/longrunning/operations.proto": "google.longrunning.operations_proto_pb2",
    "gapic/metadata/gapic_metadata.proto": "google.gapic.metadata.gapic_metadata_pb2",
    # It ships neither the source nor a `_pb2` module, so `module_reader` asks the package itself.
    "buf/validate/validate.proto": "protovalidate",
}


def is_google_file(name: str) -> bool:
    """Whether a file belongs to one of the packages that are listed above."""
    return name in _DISTRIBUTIONS


def distribution_of(name: str) -> str | None:
    """What to `pip install` to get one of those files, or None for any other file."""
    return _DISTRIBUTIONS.get(name)


def how_to_install(distribution: str) -> str:
    """Advice on a package. pip cannot help a pre-commit hook, which has its own environment."""
    if os.environ.get("PRE_COMMIT"):
        return f"add {distribution} to `additional_dependencies` in .pre-commit-config.yaml"
    return f"pip install --upgrade {distribution}"


def pb2_module(name: str) -> str:
    """The module that holds a file's descriptor: `a/b-c.proto` is in `a.b_c_pb2`."""
    if name in _IRREGULAR_MODULES:
        return _IRREGULAR_MODULES[name]
    stem = name.removesuffix(".protodevel" if name.endswith(".protodevel") else ".proto")
    return stem.replace("-", "_").replace("/", ".") + "_pb2"
