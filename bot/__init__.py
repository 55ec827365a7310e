"""Paperday: a Discord bot for people who read research papers together."""
