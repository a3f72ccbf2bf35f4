"""Files, pages and feeds to passages."""
