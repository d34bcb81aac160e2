"""The database: its schema, its encryption, and each query, written once."""
