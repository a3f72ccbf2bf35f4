"""Data files, shipped as graphnosis.resources."""
