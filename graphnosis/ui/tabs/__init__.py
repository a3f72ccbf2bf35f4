"""The tabs of the unlocked window."""
