"""Told and derived facts, and the frontier of the closure."""
