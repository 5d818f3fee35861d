"""The newest model plays itself over every setup of the game, such as each pairing of the decks."""

import hashlib
import shutil
import time
from pathlib import Path

import penlight.engine
from penlight.engine.games.contract import Status
from penlight.engine.play.selfplay import record_games, self_play
from penlight.engine.play.shards import read_played, write_shard
from penlight.engine.play.table import Deals, Played, rehearsed
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.engine.threads import in_order
from penlight.stages.common import compiled_game, playing_device, selfplay_agent, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings


def run(settings: Settings, layout: Layout, generation: int) -> None:
    game, agent = compiled_game(settings, layout), selfplay_agent(settings, layout.model(generation - 1))
    seed = derive_seed(settings.seed, "selfplay", generation)
    games, size = settings.selfplay.games, settings.selfplay.generators
    folder = layout.unfinished(generation) / _fingerprint(settings, layout, generation)
    folder.mkdir(parents=True, exist_ok=True)
    shards = {folder / f"{start // size:05}.parquet": start for start in range(0, games, size)}

    def play_shard(job: tuple[Path, Deals]) -> Played:
        examples, played = record_games(game, agent, job[1])
        write_shard(job[0], examples, played, game)
        return played

    self_play(game, agent, seed, [0])  # Keeps compilation out of the timing.
    missing = [path for path in shards if not path.exists()]  # An interrupted run has left the others.
    batches = (
        Deals.numbered(game, seed, range(shards[path], min(games, shards[path] + size))) for path in missing
    )
    jobs = zip(missing, rehearsed(game, [agent], batches, playing_device(settings, game)), strict=True)
    start, new_games, new_sims = time.perf_counter(), 0, 0
    with progress_bar(f"Self-play {generation}") as progress:
        for part in in_order(play_shard, jobs, settings.selfplay.evaluators or settings.threads):
            new_games, new_sims = new_games + len(part.status), new_sims + int(part.sims.sum())
            progress(min(games, new_games + size * (len(shards) - len(missing))), games)
    seconds = time.perf_counter() - start

    played = Played.join([read_played(path) for path in shards])
    shutil.rmtree(layout.selfplay(generation), ignore_errors=True)
    layout.selfplay(generation).mkdir()
    for path in shards:
        (layout.selfplay(generation) / path.name).hardlink_to(path)
    result = {"first_player_score": float(played.scores(played.first).mean())}
    if game.players == 1:
        result = {"mean_return": float(played.returns.mean())}
    metrics = {
        "games": games,
        "positions": int(played.chosen_steps.sum()),
        "turns_per_game": float(played.turns.mean()),
        **result,
        "capped": int((played.status == Status.CAPPED).sum()),
        "seconds": seconds,
        "sims_per_s": new_sims / seconds,
        "games_per_s": new_games / seconds,
    }
    write_json(layout.metrics("selfplay", generation), metrics)
    shutil.rmtree(layout.unfinished(generation))


def _fingerprint(settings: Settings, layout: Layout, generation: int) -> str:
    """Hash all that the shards depend on."""
    sources = sorted(Path(penlight.engine.__file__).parent.rglob("*.py"))
    digest = hashlib.sha256(repr((settings.seed, settings.device, settings.selfplay)).encode())
    for path in (*sorted(layout.game.parent.iterdir()), layout.model(generation - 1), *sources):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
