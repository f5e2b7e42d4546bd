"""The engine's public face."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from chatref.engine import reclaim, tagger
from chatref.engine.bundle import Bundle
from chatref.engine.config import Config
from chatref.engine.ensemble import Ensemble, Member
from chatref.engine.errors import ChatrefError
from chatref.engine.lexicons import Lexicons
from chatref.engine.lim import RULE_SETS
from chatref.engine.members.loading import load_members
from chatref.engine.pipeline import Pipeline
from chatref.engine.reading import Reader
from chatref.engine.registry import live_bundle
from chatref.engine.request import Entry, GuildContext, Request
from chatref.engine.ruling import Knowledge
from chatref.engine.safeguards import SAFEGUARDS
from chatref.engine.settings import EngineSettings
from chatref.engine.verdict import Profile, Verdict


class Engine:
    """Text in, Verdict out. One instance serves any number of guilds and threads."""

    def __init__(self, bundle: Bundle, members: Sequence[Member], settings: EngineSettings) -> None:
        self.bundle = bundle
        self.members = members
        self.settings = settings
        self.lexicons = Lexicons.load(settings.lexicons)
        folder = bundle.folder
        ensemble = Ensemble(bundle.scout, members, bundle.calibration)
        knowledge = Knowledge(
            settings.lim,
            bundle.statistics,
            bundle.calibration.thresholds["full" if members else "lite"],
            reclaim.ReclaimModel.load(folder) if (folder / reclaim.FILE_NAME).exists() else None,
            lambda text: ensemble.score([text], [True], [False])[0],
        )
        slots = tagger.Tagger.load(folder) if (folder / tagger.FILE_NAME).exists() else None
        self.pipeline = Pipeline(
            Reader(self.lexicons, slots),
            ensemble,
            knowledge,
            RULE_SETS[settings.lim.rules],
            SAFEGUARDS,
            bundle.manifest.version,
            paper=settings.lim.rules == "paper",
        )

    @classmethod
    def load(
        cls, model: str | Path | None = None, *, profile: Profile | None = None, config: Config | None = None
    ) -> "Engine":
        """Load a bundle folder, by default the live one. The first `full` start downloads its backbones."""
        config = config or Config.load()
        settings = config.section("engine", EngineSettings)
        profile = profile or settings.profile
        if profile not in ("full", "lite"):
            raise ChatrefError(f"The profile is full or lite, not {profile!r}.")
        bundle = Bundle.load(Path(model) if model else live_bundle(config))
        members = load_members(bundle, settings, config.data_dir / "built") if profile == "full" else []
        return cls(bundle, members, settings)

    @property
    def version(self) -> str:
        return self.pipeline.version

    @property
    def profile(self) -> Profile:
        return self.pipeline.profile

    def judge(self, requests: Sequence[Request]) -> list[Verdict]:
        """A batch, which may mix guilds."""
        return self.pipeline.judge(requests)

    def classify(
        self,
        text: str,
        *,
        games: Iterable[str] = (),
        terms: Iterable[str] = (),
        guild: GuildContext | None = None,
        thorough: bool = False,
        tags: bool = False,
    ) -> Verdict:
        return self.classify_many(
            [text], games=games, terms=terms, guild=guild, thorough=thorough, tags=tags
        )[0]

    def classify_many(
        self,
        texts: Iterable[str],
        *,
        games: Iterable[str] = (),
        terms: Iterable[str] = (),
        guild: GuildContext | None = None,
        thorough: bool = False,
        tags: bool = False,
    ) -> list[Verdict]:
        """`games` names packs and `terms` adds game terms; a `guild` holds these and more, in their place."""
        if any(isinstance(argument, str) for argument in (texts, games, terms)):
            raise TypeError("texts, games and terms are lists of strings, not one string")
        packs, words = tuple(game.lower() for game in games), tuple(terms)
        if guild and (packs or words):
            raise TypeError("give either guild, or games and terms")
        guild = guild or _context(packs, words)
        self.lexicons.check_games(guild.games)
        return self.judge([Request(text, guild, thorough=thorough, tags=tags) for text in texts])


@lru_cache(maxsize=32)
def _context(games: tuple[str, ...], terms: tuple[str, ...]) -> GuildContext:
    return GuildContext(games, tuple(Entry(term) for term in terms))
