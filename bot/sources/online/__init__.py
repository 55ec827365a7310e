"""Papers from online services: conferences, daily feeds and single links."""
