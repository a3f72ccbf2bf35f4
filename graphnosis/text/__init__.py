"""What a text says: normal form, sentences, sameness, differences and names."""
