"""What lies between a cook and a server."""

import asyncio
import contextlib
import threading
from collections.abc import Callable

from support.nginx import LOOPBACK


class Relay:
    """Carries connections to a port of loopback, and holds each request back for `delay` seconds.

    When `allowance` bytes have gone through, in either direction, it calls `when_spent` and breaks
    all connections. Each piece that it carries goes through `rewrite`.
    """

    def __init__(self, port: int, delay: float = 0) -> None:
        self.target, self.delay = port, delay
        self.allowance = float("inf")
        self.when_spent: Callable[[], object] = lambda: None
        self.rewrite: Callable[[bytes], bytes] = lambda piece: piece
        self.loop = asyncio.new_event_loop()
        listening = asyncio.start_server(self.carry, LOOPBACK, 0, backlog=256)
        self.server = self.loop.run_until_complete(listening)
        self.port = self.server.sockets[0].getsockname()[1]
        threading.Thread(target=self.loop.run_forever, daemon=True).start()

    def close(self) -> None:
        self.loop.call_soon_threadsafe(self.server.close)

    async def carry(self, requests: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        with contextlib.closing(client), contextlib.suppress(OSError):
            answers, server = await asyncio.open_connection(LOOPBACK, self.target)
            await asyncio.gather(
                self.copy(requests, server, self.delay), self.copy(answers, client)
            )

    async def copy(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, delay=0.0):
        with contextlib.closing(sink), contextlib.suppress(OSError):
            while (data := await source.read(65536)) and self.allowance > 0:
                self.allowance -= len(data)
                if self.allowance <= 0:
                    self.when_spent()
                    return
                await asyncio.sleep(delay)
                sink.write(self.rewrite(data))
                await sink.drain()
