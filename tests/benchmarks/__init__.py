"""Measurements; none of them runs as a test."""
