"""The arithmetic of evidence and standing."""
