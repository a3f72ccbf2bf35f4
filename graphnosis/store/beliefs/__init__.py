"""Beliefs, their evidence, and the conflicts that make some of them."""
