"""An index derived from the database, and ranking."""
