"""The encrypted database: where it is, its key, its schema and its connections."""
