"""Models, migrations and all SQL."""
