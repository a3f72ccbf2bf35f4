"""Typed faces of the compiled kernels."""
