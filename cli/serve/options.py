"""How the service is run, checked before Ray starts."""

import ipaddress
import socket
from dataclasses import dataclass, field

from chatref.engine.errors import ChatrefError
from chatref.engine.wire import TOKEN_VARIABLE

MIN_TOKEN_LENGTH = 16


@dataclass(frozen=True)
class Options:
    host: str = "127.0.0.1"
    port: int = 8000
    address: str | None = None  # An existing Ray cluster.
    replicas: int = 1
    max_replicas: int | None = None
    cpus: float = 1
    gpus: float = 0
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.max_replicas is not None and self.max_replicas < self.replicas:
            raise ChatrefError("--max-replicas cannot be below --replicas.")
        if not self.token and (self.address or not _loopback(self.host)):
            # A cluster whose Serve is already running keeps its own host, whatever --host says.
            raise ChatrefError(
                f"Other machines could reach this service, so it needs a token. Set {TOKEN_VARIABLE} to the "
                "same long random string here and for the bot (`openssl rand -hex 32` makes one)."
            )
        if self.token and len(self.token) < MIN_TOKEN_LENGTH:
            raise ChatrefError(f"{TOKEN_VARIABLE} must have at least {MIN_TOKEN_LENGTH} characters.")

    @property
    def url(self) -> str:
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    def check_port(self) -> None:
        """Ray takes half a minute and a long traceback to say that a port is in use."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            socket.create_server((self.host, self.port), family=family).close()
        except OSError as error:
            raise ChatrefError(
                f"Cannot listen on {self.url}: {error.strerror}. Change --host or --port."
            ) from error


def _loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
