"""The Memories tab."""
