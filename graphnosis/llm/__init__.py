"""The optional local model."""
