"""File readers and online sources: bytes in, records and problems out."""
