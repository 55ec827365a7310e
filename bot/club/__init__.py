"""Saves, nominations, votes and follows."""
