import os

import pytest
from hypothesis import settings

from chatref.engine.config import Config
from chatref.engine.documents import load_yaml
from tests.support import tiny

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_environment(request):
    """No test sees the user's settings, secrets or data. Built models stay in pytest's cache between runs."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("CHATREF_CONFIG", "CHATREF_ENGINE_TOKEN", "DISCORD_TOKEN", "ANTHROPIC_API_KEY"):
            patch.delenv(name, raising=False)
        patch.delenv("CHATREF_DATA", raising=False)
        patch.setenv("XDG_DATA_HOME", os.fspath(request.config.cache.mkdir("data")))
        yield


@pytest.fixture(scope="session")
def tiny_data(tmp_path_factory):
    return tiny.tiny_corpus(tmp_path_factory.mktemp("corpora"))


@pytest.fixture(scope="session")
def torch_config(own_environment):
    """The defaults, with members that need no ONNX build."""
    return Config.load().override({"engine": {"runtime": "torch", "device": "cpu"}})


@pytest.fixture(scope="session")
def tiny_bundle(tmp_path_factory, tiny_data, torch_config):
    """A real bundle of miniature members, trained on the phrases of `tests.support.tiny`."""
    from chatref.training.build import train_bundle
    from chatref.training.recipe import Recipe

    folder = tmp_path_factory.mktemp("tiny")
    train_bundle(load_yaml(Recipe, tiny.tiny_recipe(folder)), tiny_data, folder / "bundle", torch_config)
    return folder / "bundle"


@pytest.fixture(scope="session")
def shipped(own_environment):
    from chatref import Engine

    return Engine.load()
