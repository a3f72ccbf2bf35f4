"""Reading facts, and the logic over them."""
