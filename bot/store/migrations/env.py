"""Alembic's entry point. `Database.open` hands it the connection."""

from alembic import context

from chatref.bot.store.schema import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
