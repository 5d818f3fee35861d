"""As `sitecustomize`, append to the file $ADDRESSES every host that a process looks up or sends to."""

import os
import sys
from pathlib import Path


def note(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    with Path(os.environ["ADDRESSES"]).open("a") as file:
        print(os.fsdecode(host), file=file)


sys.addaudithook(note)
