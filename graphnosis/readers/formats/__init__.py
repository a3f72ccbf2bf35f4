"""One module a format. Each has a `FORMAT`, and is found without being listed anywhere."""
