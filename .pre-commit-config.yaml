# The linters come from the environment of tools/test, so they are the versions that CI runs.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy, import-linter, gersemi and clang-format
        entry: tools/test --lint
        language: system
        pass_filenames: false
