"""PostgreSQL for tests. `.ci/run` starts one, and names it in CHATREF_TEST_POSTGRES."""

import os
import uuid
from contextlib import asynccontextmanager

import asyncpg
import pytest
from sqlalchemy import make_url

on_both = pytest.mark.parametrize("backend", ["sqlite", "postgresql"])


@asynccontextmanager
async def empty_postgresql():
    """The URL of a database that is dropped afterwards."""
    server = os.environ.get("CHATREF_TEST_POSTGRES") or pytest.skip("CHATREF_TEST_POSTGRES is not set")
    name = f"chatref_test_{uuid.uuid4().hex}"
    connection = await asyncpg.connect(server)
    try:
        await connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            await connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
    finally:
        await connection.close()
