"""What a text says: normal form, sentences, sameness, differences and names."""

from graphnosis.text.caches import forget_cached_text

__all__ = ["forget_cached_text"]
