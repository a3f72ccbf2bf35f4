"""Cuts text into words and hashes them; _wording.pyi describes each. Nothing of a text is kept after the call."""

from graphnosis.kernels import _wording

cut_tokens = _wording.cut_tokens
cut_words = _wording.cut_words
hash_words = _wording.hash_words
is_simple_line = _wording.is_simple_line
mask_words = _wording.mask_words
single_spaced = _wording.single_spaced
