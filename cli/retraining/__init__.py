"""A retraining round, from the bot's labels to a promotion."""
