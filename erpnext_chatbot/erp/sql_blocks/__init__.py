"""A user's SELECT: its rows come through the gate, and it runs in the sandbox."""
