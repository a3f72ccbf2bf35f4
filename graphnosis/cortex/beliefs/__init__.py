"""Beliefs: keeping them, their evidence, the user's corrections, and reading them."""
