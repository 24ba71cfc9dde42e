# Both hooks take their settings from [tool.orbuilder] in pyproject.toml, or from `args`.
# A hook has an environment of its own, so it installs the packages of Google's common files.
# They always run, because pre-commit does not count a deleted .proto file as a change.
- id: orbuilder
  name: orbuilder
  description: Generate Python from .proto files, and fail if that changes a tracked file
  entry: orbuilder generate --no-check --no-watch
  language: python
  additional_dependencies: [googleapis-common-protos, grpc-google-iam-v1]
  minimum_pre_commit_version: "3.2.0"  # the first with these names of stages
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
- id: orbuilder-check
  name: orbuilder --check
  description: Fail if the generated code is stale, without writing anything
  entry: orbuilder generate --check --no-watch
  language: python
  additional_dependencies: [googleapis-common-protos, grpc-google-iam-v1]
  minimum_pre_commit_version: "3.2.0"  # the first with these names of stages
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
