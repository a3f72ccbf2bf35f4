"""Cuts text into words and hashes them. Nothing of a text is kept after the call."""

from graphnosis.kernels._wording import cut_tokens, cut_words, hash_words, is_simple_line, mask_words, single_spaced

__all__ = ["cut_tokens", "cut_words", "hash_words", "is_simple_line", "mask_words", "single_spaced"]
