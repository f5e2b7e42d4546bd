"""The transformers: their network, and the runtimes that score text with it."""
