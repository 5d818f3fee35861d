"""Write the new weights as an ONNX model, which has to agree with torch."""

from penlight.engine.errors import InputError
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.export import largest_disagreement, to_onnx
from penlight.stages.common import compiled_game, output, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings


def run(settings: Settings, layout: Layout, generation: int) -> None:
    game, path = compiled_game(settings, layout), output(layout.model(generation))
    network = Checkpoint.load(layout.checkpoint(generation), game).network
    path.write_bytes(to_onnx(network))
    error = largest_disagreement(network, path, game)
    if error > settings.export.tolerance:
        path.unlink()
        raise InputError(
            f"{layout.checkpoint(generation)}: its ONNX model differs from torch by {error:.2g}, "
            f"more than export.tolerance, which is {settings.export.tolerance:g}"
        )
    write_json(layout.metrics("export", generation), {"max_error": error, "bytes": path.stat().st_size})
