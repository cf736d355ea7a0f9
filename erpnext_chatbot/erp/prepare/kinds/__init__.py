"""What can be prepared. Each file here lists its own in `KINDS` and `STEPS`, and the registry finds it."""
