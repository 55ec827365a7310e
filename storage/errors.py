"""Errors whose message is written for the person who will read it."""


class PaperdayError(Exception):
    """A failure with a known cause. Its message is shown as it is, without a trace."""


class StorageError(PaperdayError):
    """The database cannot be opened, read or written."""
