"""The `paperday` command."""
