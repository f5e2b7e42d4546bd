"""A Discord on 127.0.0.1, for running the real discord.py client under load."""
