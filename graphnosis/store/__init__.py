"""Keys, schema, the journal and all SQL."""
