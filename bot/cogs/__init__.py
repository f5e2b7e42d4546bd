"""Listeners and commands. They check who asks, and leave the work to the referee."""
