"""The Beliefs tab."""
