"""The files that users bring to a chat: taking them in, and reading them."""
