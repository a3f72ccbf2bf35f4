"""The Deterministic Consolidation tab."""
