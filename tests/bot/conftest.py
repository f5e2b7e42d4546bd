import logging

import pytest
import simcord

from chatref.bot.judges import Judges
from chatref.engine.config import Config
from tests.bot.harness import HostBot, ScriptedJudge, Server
from tests.support import databases


@pytest.fixture(autouse=True)
def quick_simulator(monkeypatch):
    # simcord looks every 50 ms for whether the bot has finished.
    monkeypatch.setitem(simcord.Env._settle_internal.__kwdefaults__, "idle", 0.002)


@pytest.fixture
def limits():
    """Overrides for the `bot` section. Parametrise it to change them."""
    return {}


@pytest.fixture
def backend():
    """Mark a test with `databases.on_both` to run it on PostgreSQL too."""
    return "sqlite"


@pytest.fixture
async def database_url(backend, tmp_path):
    if backend == "sqlite":
        yield f"sqlite:///{tmp_path / 'bot.db'}"
    else:
        async with databases.empty_postgresql() as url:
            yield url


@pytest.fixture
def config(database_url, limits):
    overrides = {"bot": {"database_url": database_url, **limits}, "retraining": {"schedule": None}}
    return Config.load().override(overrides)


@pytest.fixture
def judge():
    return ScriptedJudge()


@pytest.fixture
def judges(judge):
    return Judges(judge, ScriptedJudge("lite"))


@pytest.fixture
def errors(caplog):
    """The bot logs failures and carries on, so a test that expects one must take it from here."""
    found = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: found.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    yield found
    logging.getLogger().removeHandler(handler)
    assert not found, "\n".join(found)


@pytest.fixture
async def env(config, judges, errors):
    env = simcord.Env(HostBot(config, judges), settle_timeout=60)
    await env.start()
    yield env
    await env.bot.close()
    await env.shutdown()
    env.raise_errors()


@pytest.fixture
async def server(env):
    return await Server(env).enforce()
