"""`chatref scan`: a chat export through the engine and the ladder, with no Discord server."""
