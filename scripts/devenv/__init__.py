"""The code of scripts/demo and scripts/test. It runs first on a machine, so it needs no package."""
