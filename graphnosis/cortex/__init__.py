"""The API that every face calls, split by subject."""
