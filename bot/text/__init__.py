"""Markup to Unicode, labels for untitled papers, identifiers."""
