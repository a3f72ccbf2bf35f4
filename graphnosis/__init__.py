"""Graphnosis: an encrypted local memory that tends itself."""
