"""One Prefect server for each workspace, on loopback: started on demand, gone when idle.

Prefect's own throw-away server would cost every stage several seconds. Ours is coordinated by files in
`.penlight/server/`, whose locks the system releases however a process dies:

    users     locked shared by everyone who uses the server; it leaves only while it holds this alone
    running   locked by the server for its lifetime
    address   its URL; removing the file tells it to leave
"""

import fcntl
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from urllib.request import urlopen

from penlight.flows.crashes import report_crashes
from penlight.flows.locks import locked, try_lock
from penlight.stages.layout import Layout

IDLE_SECONDS = 20
START_SECONDS = 300


@contextmanager
def prefect_server(layout: Layout) -> Iterator[str]:
    """Yield the API's URL: PREFECT_API_URL, or else the workspace's server, which may still be starting."""
    if url := os.environ.get("PREFECT_API_URL"):
        yield url
        return
    folder = _folder(layout)
    with locked(folder / "users", fcntl.LOCK_SH):
        with locked(folder / "starting", fcntl.LOCK_EX), (folder / "running").open("a") as running:
            if try_lock(running):
                _start(folder, running)
            url = (folder / "address").read_text()
        try:
            yield url
        finally:
            (folder / "users").touch()


def wait_until_ready(layout: Layout, url: str) -> None:
    """One request is enough: the socket listens from the start, and queues it until the server answers."""
    if url == os.environ.get("PREFECT_API_URL"):
        return
    try:
        urlopen(f"{url}/health", timeout=START_SECONDS).close()
    except OSError as error:
        raise RuntimeError(f"Prefect's server did not start; see {_folder(layout) / 'log'}") from error


def stop_if_unused(layout: Layout) -> None:
    """End the workspace's server now, rather than when it has idled, and wait for it."""
    folder = _folder(layout)
    with (folder / "users").open("a") as users:
        if try_lock(users):
            (folder / "address").unlink(missing_ok=True)
            with locked(folder / "running", fcntl.LOCK_EX):
                pass


def _folder(layout: Layout) -> Path:
    folder = layout.local.absolute() / "server"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _start(folder: Path, running: IO[str]) -> None:
    """The server inherits the listening socket and the lock on `running`."""
    with socket.create_server(("127.0.0.1", 0)) as listener, (folder / "log").open("w") as log:
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        (folder / "address").write_text(f"{origin}/api")
        settings = {
            "PREFECT_HOME": str(folder.parent / "prefect"),
            "PREFECT_CLIENT_MAX_RETRIES": "0",
            "PREFECT_UI_API_URL": "/api",
            "PREFECT_UI_STATIC_DIRECTORY": str(folder / "ui"),  # the default is inside the installation
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": origin,  # the default admits any web page
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
        }
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, folder, str(listener.fileno())],
            env=os.environ | settings,
            pass_fds=(listener.fileno(), running.fileno()),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # it serves others too, so Ctrl-C must not reach it
        )


def _wait_until_unwanted(folder: Path, users: IO[str], chore: Callable[[], None]) -> None:
    """Return with `users` locked, or else with the address gone, so that nobody joins a leaving server."""
    while (folder / "address").exists():
        chore()
        if try_lock(users):
            if time.time() - os.fstat(users.fileno()).st_mtime > IDLE_SECONDS:
                return
            fcntl.flock(users, fcntl.LOCK_UN)
        time.sleep(0.2)


def _serve(folder: Path, listener: socket.socket) -> None:
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    app = TrustedHostMiddleware(create_app(final=True), ["127.0.0.1", "localhost"])  # against DNS rebinding
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)

    url = f"http://127.0.0.1:{listener.getsockname()[1]}/api"

    def note_crashes() -> None:
        try:
            report_crashes(Layout(folder.parents[1]), url)
        except Exception:  # A full disk, say. The next round tries again.
            time.sleep(2)

    def watch() -> None:
        _wait_until_unwanted(folder, users, note_crashes)
        note_crashes()
        server.should_exit = True

    with (folder / "users").open("a") as users:
        threading.Thread(target=watch, daemon=True).start()
        server.run([listener])
        os._exit(0)  # releases `users` and `running` together


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])))
