"""Upkeep: each pass takes a snapshot and returns a plan."""
