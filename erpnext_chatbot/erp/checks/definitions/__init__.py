"""The built-in checks. Each file here lists its own in `CHECKS`, and the registry finds it."""
