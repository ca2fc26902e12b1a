"""Where a server listens."""

import ipaddress
import re
import socket
import sys
from typing import NamedTuple

from repomem.errors import UsageError


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        found = re.fullmatch(r"(?:\[?(.*?)\]?:)?([0-9]{1,5})", text)
        if not found or int(found[2]) > 65535:
            raise UsageError(f"`{text}` is not [HOST:]PORT")
        return cls(found[1] or "127.0.0.1", int(found[2]))

    @property
    def is_loopback(self) -> bool:
        try:
            return self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    @property
    def local_names(self) -> list[str]:
        """What the Host header can be for a request that was really meant for this address."""
        return [
            f"[{self.host}]" if ":" in self.host else self.host,
            "localhost",
            "127.0.0.1",
            "[::1]",
        ]

    def listen(self, path: str) -> socket.socket:
        """Bind, and tell the user the URL. Port 0 takes any free one."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server(self, family=family)
        except OSError as error:
            why = (error.strerror or str(error)).partition(" (while")[0]
            hint = "choose another port, or 0 for any free one"
            raise UsageError(f"cannot listen on {self.host}:{self.port}: {why}; {hint}") from None
        url = f"http://{self.local_names[0]}:{listener.getsockname()[1]}{path}"
        print(f"Serving {url}", file=sys.stderr, flush=True)
        return listener
