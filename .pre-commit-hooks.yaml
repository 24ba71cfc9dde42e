# Both hooks take their settings from [tool.orbuilder] in pyproject.toml, or from `args`.
# They always run, because pre-commit does not count a deleted .proto file as a change.
- id: orbuilder
  name: orbuilder
  description: Generate Python from .proto files, and fail if that changes a tracked file
  entry: orbuilder generate --no-check --no-watch
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
- id: orbuilder-check
  name: orbuilder --check
  description: Fail if the generated code is stale, without writing anything
  entry: orbuilder generate --check --no-watch
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
