"""The `chatref` command: the one place that wires the bot, the engine and training together."""
