"""`python -m penlight.engine.protocol` is `penlight-engine`."""

from penlight.engine.protocol.loop import main

main()
