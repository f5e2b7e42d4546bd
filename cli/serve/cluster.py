"""Start or join a Ray cluster, run the application there, and hand it each promoted bundle."""

import logging
import os
import signal
import time
from contextlib import suppress
from typing import Any
from unittest.mock import patch

from chatref.cli.serve.options import Options
from chatref.cli.serve.parcel import Parcel, Watcher
from chatref.engine.config import Config
from chatref.engine.errors import ChatrefError

log = logging.getLogger(__name__)

APPLICATION = "chatref"


def run(config: Config, options: Options, watcher: Watcher) -> None:
    """Serve until SIGINT or SIGTERM, and then let the requests that are under way finish."""
    parcel = watcher.changed()
    if options.address:
        _join(options.address)
    else:
        options.check_port()
        _start_local()
    import ray
    from ray import serve

    from chatref.cli.serve.deployment import POLL_SECONDS, Shelf, application

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not options.address:
            _check_room(options, ray.cluster_resources())
        shelf = ray.remote(num_cpus=0, max_restarts=-1)(Shelf).remote()
        ray.get(shelf.put.remote(parcel))
        try:
            serve.start(proxy_location="HeadOnly", http_options={"host": options.host, "port": options.port})
            serve.run(application(shelf, config, options), name=APPLICATION)
        except RuntimeError as error:
            raise ChatrefError(f"The service did not start: {error}") from error
        log.info("Serving at %s%s.", options.url, " on the cluster's head node" if options.address else "")
        while True:
            time.sleep(POLL_SECONDS)
            try:
                parcel = watcher.changed() or parcel
            except ChatrefError as error:
                log.error("The replicas keep their bundle: %s", error)
            _stock(shelf, parcel)
    except KeyboardInterrupt:
        log.info("Stopping.")
    finally:
        with suppress(ray.exceptions.RayError, serve.exceptions.RayServeException):
            serve.delete(APPLICATION)
        ray.shutdown()


def _stock(shelf: Any, parcel: Parcel | None) -> None:
    """Put `parcel` on the shelf unless it is there. A shelf that Ray restarted is empty."""
    import ray

    with suppress(ray.exceptions.RayError):  # The next round tries again.
        if parcel and ray.get(shelf.key.remote(), timeout=30) != parcel.key:
            ray.get(shelf.put.remote(parcel), timeout=300)
            log.info("The live bundle has gone out to the replicas.")


def _join(address: str) -> None:
    import ray

    try:
        ray.init(address=address)
    except (ConnectionError, ValueError) as error:
        raise ChatrefError(f"Cannot join the Ray cluster at {address}: {error}") from error


def _start_local() -> None:
    """A Ray that listens on loopback and talks to nothing else."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Read on import, on every platform. Without it Ray replaces 127.0.0.1 with the outward address.
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    import ray

    # Even with the dashboard and usage statistics off, Ray starts an API server whose one job is to ask the
    # clouds' metadata addresses where it is running. No setting prevents that, and Serve does not need it.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            address="local",
            include_dashboard=False,
            resources={"TPU": 0},  # Detecting TPUs asks a metadata address too.
            _node_ip_address="127.0.0.1",
        )


def _check_room(options: Options, resources: dict[str, float]) -> None:
    """Ray would wait for ever for cores that one machine does not have."""
    for name, each in (("CPU", options.cpus), ("GPU", options.gpus)):
        if options.replicas * each > resources.get(name, 0):
            raise ChatrefError(
                f"The replicas need {options.replicas * each:g} {name}s, and this machine has "
                f"{resources.get(name, 0):g}. Lower --replicas or --{name.lower()}s."
            )
