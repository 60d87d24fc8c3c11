"""A page in headless Chromium, driven through the DevTools protocol on a pair of pipes."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from support.galley import PATIENCE, wait_until

PROGRAM = shutil.which("chromium")
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]


class Browser:
    """`events` holds what the page has reported: its exceptions, dialogs and requests."""

    def __init__(self, width: int = 1400, height: int = 1000) -> None:
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads descriptor 3 and writes 4.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", PROGRAM, *FLAGS,
             f"--user-data-dir={self._profile.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._unread = b""
        self._session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Runtime", "Page", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, *_: object) -> None:
        with self._process, self._profile:
            self._process.stdin.close()  # on which it ends, and its other processes with it
            self._process.wait(PATIENCE)

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            pipe = self._process.stdout
            more = select.select([pipe], [], [], PATIENCE)[0] and os.read(pipe.fileno(), 1 << 20)
            if not more:
                raise ConnectionError("Chromium does not answer")
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **parameters: Any) -> dict[str, Any]:
        request = {"id": 1, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while "id" not in (message := self._receive()):
            self.events.append(message)
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def reported(self, method: str) -> list[dict[str, Any]]:
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        wait_until(lambda: self.value("location.protocol + document.readyState") == "file:complete")

    def value(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["exceptionDetails"])
        return answer["result"].get("value")

    def boxes(self, selector: str) -> list[dict[str, Any]]:
        """The `text`, `x`, `y`, `width` and `height` of each such element."""
        return self.value(f"""[...document.querySelectorAll({json.dumps(selector)})].map(
            (e) => ({{text: e.textContent, ...e.getBoundingClientRect().toJSON()}}))""")

    def texts(self, selector: str) -> list[str]:
        return [box["text"] for box in self.boxes(selector)]

    def point(self, box: dict[str, Any], kind: str = "mouseMoved") -> None:
        """Puts the mouse just inside the box's upper left corner."""
        self.call("Input.dispatchMouseEvent", type=kind, x=box["x"] + 8, y=box["y"] + 8,
                  button="none" if kind == "mouseMoved" else "left", clickCount=1)

    def click(self, box: dict[str, Any]) -> None:
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.point(box, kind)

    def type(self, text: str) -> None:
        self.call("Input.insertText", text=text)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])
