"""Hybrid search."""
