"""Chats, their turns, their limits and their audit trail."""
