"""The Gym server's command."""

import os
from contextlib import suppress
from typing import Annotated

import typer

app = typer.Typer(help="Gym environments.", no_args_is_help=True)


@app.command()
def serve(
    address: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Port 0 is any free one.")
    ] = "localhost:1337",
) -> None:
    """Run environments for clients, one for each connection. Beyond loopback it needs PENLIGHT_GYM_TOKEN."""
    from penlight.engine.envs.remote import TOKEN_VARIABLE
    from penlight.engine.envs.server import GymServer

    with suppress(KeyboardInterrupt), GymServer(address, os.environ.get(TOKEN_VARIABLE, "")) as server:
        print(f"Serving Gym environments on {server.address}. Press Ctrl-C to stop.", flush=True)
        server.serve_forever()
