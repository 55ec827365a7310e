"""Loading, merging and finding papers."""
