"""The replicas, and the actor from which each takes the live bundle."""

import asyncio
import logging
from typing import Any

from ray import serve
from starlette.requests import Request as HttpRequest
from starlette.responses import Response

from chatref.cli.serve.options import Options
from chatref.cli.serve.parcel import Parcel, Unpacked
from chatref.cli.serve.service import Reply, Service, token_digest
from chatref.engine.config import Config
from chatref.engine.request import Request

log = logging.getLogger("ray.serve")

POLL_SECONDS = 2
BATCH = 8  # HTTP requests, each of which may hold many messages.
_QUEUE = 256  # Requests that may wait for a replica; past this, Ray answers 503.


class Shelf:
    """An actor that holds the live parcel."""

    def __init__(self) -> None:
        self._parcel: Parcel | None = None

    def put(self, parcel: Parcel) -> None:
        self._parcel = parcel

    def key(self) -> str | None:
        return self._parcel.key if self._parcel else None

    def other_than(self, key: str) -> Parcel | None:
        return self._parcel if self.key() != key else None


class Replica:
    async def __init__(self, shelf: Any, config: Config, digest: bytes | None, local: bool) -> None:  # type: ignore[misc]
        if local:
            _keep_grpc_on_loopback()
        self._shelf = shelf
        self._config = config
        while not (parcel := await shelf.other_than.remote("")):
            await asyncio.sleep(POLL_SECONDS)
        self._service = Service(await asyncio.to_thread(Unpacked, parcel, config), digest)
        self._following = asyncio.create_task(self._follow(parcel.key))

    async def __call__(self, request: HttpRequest) -> Response:
        authorization = request.headers.get("Authorization", "")
        reply = await self._service.handle(
            request.method, request.url.path, authorization, request.stream(), self._judge
        )
        return Response(reply.body, reply.status, media_type=reply.media_type)

    def __del__(self) -> None:
        """Serve calls this when it stops a replica. Dropping the engine removes its unpacked files."""
        vars(self).pop("_service", None)

    @serve.batch(max_batch_size=BATCH, batch_wait_timeout_s=0.002)  # type: ignore[untyped-decorator]
    async def _judge(self, batch: list[list[Request]]) -> list[Reply]:
        return await asyncio.to_thread(self._service.judge_together, batch)

    async def _follow(self, key: str) -> None:
        """Load each new parcel beside the old engine, which answers until the new one is ready."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if parcel := await self._shelf.other_than.remote(key):
                    self._service.engine = await asyncio.to_thread(Unpacked, parcel, self._config)
                    key = parcel.key
                    log.info("Now serving %s.", self._service.engine.version)
            except Exception as error:
                log.error(
                    "Staying on %s, and trying again in a minute: %s", self._service.engine.version, error
                )
                await asyncio.sleep(60)


def application(shelf: Any, config: Config, options: Options) -> Any:
    scaling: dict[str, Any] = {"num_replicas": options.replicas}
    if options.max_replicas and options.max_replicas > options.replicas:
        limits = {"min_replicas": options.replicas, "max_replicas": options.max_replicas}
        scaling = {"autoscaling_config": limits | {"target_ongoing_requests": 2}}
    deployment = serve.deployment(
        name="engine",
        max_ongoing_requests=2 * BATCH,
        max_queued_requests=_QUEUE,
        ray_actor_options={"num_cpus": options.cpus, "num_gpus": options.gpus},
        logging_config={"enable_access_log": False},
        **scaling,
    )(Replica)
    digest = token_digest(options.token) if options.token else None
    return deployment.bind(shelf, config, digest, local=not options.address)


def _keep_grpc_on_loopback() -> None:
    """Ray opens a gRPC port on every interface for each new replica, and has no setting for it."""
    from ray.serve._private import replica

    add_port = replica.add_port_to_grpc_server
    replica.add_port_to_grpc_server = lambda server, address: add_port(
        server, address.replace("[::]", "127.0.0.1")
    )
