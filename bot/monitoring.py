"""The `/health` and `/metrics` endpoints."""

import asyncio

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import select

from chatref.bot.core import Core
from chatref.bot.metrics import Metrics
from chatref.bot.pipeline import Pipeline
from chatref.engine.errors import ChatrefError

_DATABASE_SECONDS = 3


class Monitor:
    def __init__(self, core: Core, pipeline: Pipeline, metrics: Metrics) -> None:
        self._core, self._pipeline, self._metrics = core, pipeline, metrics
        app = web.Application()
        app.add_routes([web.get("/health", self._health), web.get("/metrics", self._figures)])
        self.runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)

    async def start(self, host: str, port: int) -> None:
        await self.runner.setup()
        try:
            await web.TCPSite(self.runner, host, port).start()
        except OSError as error:
            raise ChatrefError(f"monitoring: cannot listen on {host}:{port}: {error.strerror}") from error

    async def close(self) -> None:
        await self.runner.cleanup()

    async def _health(self, request: web.Request) -> web.Response:
        """A degraded bot still moderates, and restarting it would not help, so that is no failure."""
        bot, judges = self._core.bot, self._core.judges
        closed = bot.is_closed() or any(shard.is_closed() for shard in getattr(bot, "shards", {}).values())
        checks = {"discord": bot.is_ready() and not closed, "database": await self._database_answers()}
        status = "down" if not all(checks.values()) else "degraded" if judges.trouble else "ok"
        details = {"model": judges.current.version, "trouble": judges.trouble, "queue": self._pipeline.depth}
        return web.json_response(
            {"status": status, **checks, **details}, status=503 if status == "down" else 200
        )

    async def _database_answers(self) -> bool:
        try:
            async with asyncio.timeout(_DATABASE_SECONDS):
                await self._core.store.database.rows(select(1))
        except Exception:
            return False
        return True

    async def _figures(self, request: web.Request) -> web.Response:
        self._metrics.sample(self._core.judges, self._pipeline.depth)
        body = generate_latest(self._metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})
