# Each hook is a suite of scripts/test, so a commit is checked by the same versions as in CI.
repos:
  - repo: local
    hooks:
      - id: python
        name: ruff, mypy and import-linter
        entry: ./scripts/test lint types imports
        language: system
        files: \.py$|^scripts/|^pyproject\.toml$
        pass_filenames: false
      - id: js
        name: eslint and prettier
        entry: ./scripts/test js
        language: system
        files: \.(js|mjs|scss)$|^package\.json$
        pass_filenames: false
