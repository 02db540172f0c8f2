"""Drives a build of Amazon's web view host (apl-viewhost-web) in headless Chromium, on loopback."""

import mimetypes
import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Error, Page, sync_playwright

from apl_sprites.bundle.shapes import Json
from apl_sprites.simulator.screens import DEFAULT_SCREEN, Screen

CHROMIUM_NAMES = "chromium", "chromium-browser", "google-chrome"
CHROMIUM_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
)
# The host would otherwise fetch its fonts from Amazon.
CONTENT_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'"
PAGE = b"""<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin: 0">
<script src="host.js"></script><script src="viewhost.js"></script>"""

type Call = tuple[str, Sequence[Any]]
"""The name and arguments of a call to an Engine: advance, execute, key or pointer."""


class HostError(Exception):
    """The host cannot be started, or has failed to show a document."""


class Cost(NamedTuple):
    """The main thread's CPU time, the frames in which something changed, and the components changed in them."""

    ms: float
    frames: int
    components: int


class View:
    """A document on a page of its own. Its clock stands still between calls."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._problems: list[str] = []
        page.on("pageerror", lambda error: self._problems.append(error.message))
        page.on("response", lambda response: response.ok or self._problems.append(f"{response.url} is missing."))
        self._devtools = page.context.new_cdp_session(page)
        self._devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def call(self, function: str, argument: object) -> Any:
        """Call a function of viewhost.js. A page that has failed is an error, since it would be timed as a fast one."""
        try:
            result = self.page.evaluate(f"argument => {function}(argument)", argument)
        except Error as error:
            self._problems.append(error.message)
        if self._problems:
            raise HostError(f"The view host failed: {self._problems[0]}")
        return result

    def replay(self, calls: Sequence[Call]) -> Cost:
        """Make the calls, with one frame for each advance."""
        before = self._task_ms()
        frames, components = self.call("replay", calls)
        return Cost(self._task_ms() - before, frames, components)

    def changed_frames_per_second(self, seconds: float) -> float:
        """Run in real time."""
        return float(self.call("changedFramesPerSecond", seconds))

    def _task_ms(self) -> float:
        metrics = self._devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * next(float(metric["value"]) for metric in metrics if metric["name"] == "TaskDuration")


@dataclass
class Host:
    """A browser, and the server that gives it `files`."""

    browser: Browser
    url: str
    files: dict[str, bytes]

    def serve(self, name: str, content: bytes) -> str:
        """Add a file, and return its URL."""
        self.files[name] = content
        return f"{self.url}/{name}"

    @contextmanager
    def show(
        self,
        document: Json,
        datasources: Json | None = None,
        packages: Mapping[str, Json] | None = None,
        screen: Screen = DEFAULT_SCREEN,
    ) -> Iterator[View]:
        # A context has its own process, and so its own main thread.
        with self.browser.new_context(viewport={"width": screen.width, "height": screen.height}) as context:
            view = View(context.new_page())
            view.page.goto(f"{self.url}/index.html")
            sources = {"template": document, "datasources": datasources or {}, "packages": dict(packages or {})}
            view.call("load", sources | {"screen": screen._asdict()})
            view.page.wait_for_load_state("networkidle")
            yield view


@contextmanager
def open_host(script: Path) -> Iterator[Host]:
    """`script` is the host's built index.js, which holds the engine and defines `AplRenderer`."""
    chromium = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if not chromium:
        raise HostError(f"None of {', '.join(CHROMIUM_NAMES)} is on PATH.")
    files = {"index.html": PAGE, "viewhost.js": Path(__file__).with_suffix(".js").read_bytes()}
    try:
        files["host.js"] = script.read_bytes()
    except OSError as error:
        raise HostError(f"{script}: {error.strerror}. Give the index.js of a built apl-viewhost-web.") from None
    if b"AplRenderer" not in files["host.js"]:
        raise HostError(f"{script} does not define AplRenderer. Give the index.js of a built apl-viewhost-web.")
    with (
        _serving(files) as url,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS) as browser,
    ):
        yield Host(browser, url, files)


@contextmanager
def _serving(files: Mapping[str, bytes]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            name = self.path.removeprefix("/")
            self.send_response(200 if name in files else 404)
            self.send_header("Content-Type", mimetypes.guess_file_type(name)[0] or "application/octet-stream")
            self.send_header("Content-Security-Policy", CONTENT_POLICY)
            self.send_header("Cache-Control", "max-age=3600")
            with suppress(ConnectionError):  # The page may have closed.
                self.end_headers()
                self.wfile.write(files.get(name, b""))

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
