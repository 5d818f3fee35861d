"""Every setting of the pipeline. Descriptions comment `params.yaml`; `templates/sizes.py` adapts the defaults."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    PositiveInt,
    Strict,
    ValidationInfo,
    field_validator,
)

from penlight.engine.devices import CPU, check_device_name
from penlight.engine.games.names import CHOICES, LOVECA, MAX_HISTORY, MINIHACK, check_game_name, is_gym
from penlight.stages.planner.settings import Collecting, Imitation, Sampling, Shape, Tasks
from penlight.stages.section import Section, setting

FilePath = Annotated[Path, Strict(False)]


class Network(Section):
    embedding: int = setting(16, "numbers that describe one card", ge=1)
    width: int = setting(256, "units in each hidden layer", ge=1)
    depth: int = setting(2, "hidden layers", ge=1)
    value_support: int = setting(
        0, "the value is a distribution over -s to s; 0 is a plain number", ge=0, le=10_000
    )
    repr_shape: tuple[PositiveInt, ...] = setting(
        (128,), "mu only: the hidden state", strict=False, min_length=1
    )
    reward_support: int = setting(0, "mu only: like value_support, for rewards", ge=0, le=10_000)


class SelfPlay(Section):
    games: int = setting(2048, "games in each generation", ge=2)
    warm_up: int = setting(1, "generations over which their number grows to that", ge=1)
    mutated_decks: float = setting(
        0.0, "loveca only: changed copies of the decks, for each of them", ge=0, le=100
    )
    random_decks: float = setting(0.0, "loveca only: random legal decks, for each of the decks", ge=0, le=100)
    evaluators: int = setting(0, "threads, each with its own batches; 0 follows `threads`", ge=0, le=4096)
    generators: int = setting(256, "games side by side on each, and in each Parquet file", ge=1)
    batch_size: int = setting(256, "most positions in one call of the network", ge=1, le=1_000_000)
    search: Literal["gumbel", "puct"] = setting("gumbel", "gumbel or puct")
    sims: int = setting(16, "simulations for each choice", ge=1)
    int8: bool = setting(False, "alpha on a CPU only: run the network in 8-bit integers")
    neural_weight: float = setting(1.0, "a leaf's value: 1 the network's, 0 the heuristic's", ge=0, le=1)
    c_init: float = setting(1.25, "puct only: weight of exploration", ge=0)
    c_base: float = setting(19652.0, "puct only: visits over which that weight grows", gt=0)
    dirichlet_alpha: float = setting(0.3, "puct only: concentration of the noise at the root", gt=0)
    dirichlet_fraction: float = setting(0.25, "puct only: share of the prior given to noise", ge=0, le=1)
    temperature: float = setting(1.0, "puct only: 0 plays the most visited action, 1 draws by visits", ge=0)


class Train(Section):
    window: int = setting(2, "generations of games to learn from", ge=1)
    epochs: float = setting(1.0, "passes over the window", gt=0)
    batch_size: int = setting(512, "positions in each step", ge=1)
    learning_rate: float = setting(0.002, "the optimiser's step size", gt=0)
    weight_decay: float = setting(0.0001, "pull of the weights towards zero", ge=0)
    validation_share: float = setting(0.05, "share of the games that is never trained on", gt=0, lt=1)
    search_value_share: float = setting(
        0.5, "alpha only: 1 learns the search's value, 0 the outcome", ge=0, le=1
    )
    td_lambda: float = setting(
        1.0, "alpha only: below 1, later search values stand in for the outcome", ge=0, le=1
    )
    mixed_precision: bool = setting(False, "bfloat16 on a CPU that has it; a GPU always uses it")
    unroll_steps: int = setting(5, "mu only: steps imagined from each position", ge=1)
    td_steps: int = setting(10, "mu only: rewards counted before the search's value stands in", ge=1)
    threads: int = setting(2, "torch's threads; their number changes the weights", ge=1)


class Export(Section):
    tolerance: float = setting(0.001, "largest difference allowed between ONNX and torch", gt=0)


class Arena(Section):
    sims: int = setting(16, "simulations for each choice", ge=1)
    max_pairs: int = setting(512, "most deals against the champion, each played from both seats", ge=1)
    elo0: float = setting(0.0, "the sequential test keeps the champion at this Elo gain")
    elo1: float = setting(35.0, "and replaces it at this one")
    alpha: float = setting(0.05, "chance of replacing wrongly", gt=0, lt=0.5)
    beta: float = setting(0.05, "chance of keeping wrongly", gt=0, lt=0.5)
    opponents: tuple[str, ...] = setting(
        ("random", "heuristic"), "fixed agents that rate each generation", strict=False, min_length=1
    )
    rating_games: int = setting(400, "games against each of them; an even number", ge=2, multiple_of=2)
    saved_games: int = setting(2, "loveca only: games kept of each match, for `penlight replay`", ge=0)

    @field_validator("elo1")
    @classmethod
    def _above_elo0(cls, elo1: float, info: ValidationInfo) -> float:
        if "elo0" in info.data and elo1 <= info.data["elo0"]:
            raise ValueError(f"must be above elo0, which is {info.data['elo0']:g}")
        return elo1

    @field_validator("opponents")
    @classmethod
    def _distinct(cls, opponents: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(opponents)) < len(opponents):
            raise ValueError("names an agent twice")
        if set(opponents) - {"random", "heuristic"}:  # The usual two need no slow import.
            from penlight.engine.play.agents import Agent

            for opponent in opponents:
                Agent.parse(opponent)
        return opponents


class Flat(Section):
    playouts: int = setting(200, "for each choice", ge=1, le=1_000_000)


class FlatUcb(Flat):
    ucb_weight: float = setting(0.4, "weight of exploration", ge=0)


class Uct(Flat):
    uct_weight: float = setting(0.4, "weight of exploration", ge=0)


class Ppa(Uct):
    alpha: float = setting(0.1, "how fast the playouts adapt", ge=0)


class Policies(Section):
    flat: Flat = setting({}, "Flat Monte Carlo.")
    flat_ucb: FlatUcb = setting({}, "Flat UCB.")
    uct: Uct = setting({}, "UCT.")
    rave: Uct = setting({}, "UCT with all moves as first.")
    ppa: Ppa = setting({}, "Playout policy adaptation.")


class Gym(Section):
    remote: str = setting("", "HOST:PORT of `penlight gym serve`; empty runs it in process")
    max_steps: int = setting(2000, "an episode is cut short after so many", ge=1)


class Profile(Section):
    games: int = setting(128, "games to time", ge=1)


class Generation(Section):
    parent: int


def generation_table(latest: int, base: int = 0) -> dict[str, dict[str, int]]:
    """DVC has no arithmetic, so each generation's parent is spelt out. Generation 0 stands for `base`."""
    return {
        str(number): {"parent": (number - 1) * (number > base + 1)} for number in range(base + 1, latest + 1)
    }


class Settings(Section):
    game: Annotated[str, AfterValidator(check_game_name)] = setting(LOVECA, CHOICES)
    method: Literal["alpha", "mu", "remdm"] = setting(
        "alpha", "alpha (AlphaZero), mu (MuZero), or remdm for minihack"
    )
    history: int = setting(1, "frames that a network sees, in board games and Gym", ge=1, le=MAX_HISTORY)
    discount: float = setting(1.0, "what a reward is worth one step later", gt=0, le=1)
    seed: int = setting(1, "every deal and every weight follows from it", ge=0, lt=2**63)
    threads: int = setting(0, "for playing; 0 is all cores. Changes no result, so it reruns nothing", ge=0)
    device: Annotated[str, AfterValidator(check_device_name)] = setting(
        CPU, "cpu, or cuda for self-play, training and the arena"
    )
    scheduler: str = setting("", "a Dask scheduler, such as tcp://10.0.0.1:8786, for self-play and the arena")
    start: FilePath | None = setting(None, "a folder with the weights that generation 0 starts from")
    cards: tuple[FilePath, ...] = setting(
        ("data/demo/cards.json",), "card lists; later ones add to earlier ones", strict=False, min_length=1
    )
    decks: FilePath = setting("data/demo/decks", "a folder; self-play covers every pairing of its decks")
    network: Network = setting({}, "The size of the network.")
    selfplay: SelfPlay = setting({}, "The newest model plays itself.")
    train: Train = setting({}, "Training goes on from the newest weights.")
    tasks: Tasks = setting({}, "MiniHack's tasks, without `MiniHack-` and `-v0`.")
    planner: Shape = setting({}, "The planner's network.")
    sampler: Sampling = setting({}, "How a plan is drawn.")
    lessons: Collecting = setting({}, "Generation 1 clones the oracle, and the later ones are DAgger.")
    imitation: Imitation = setting({}, "Training goes on from the newest weights.")
    export: Export = setting({}, "The weights become an ONNX model.")
    arena: Arena = setting({}, "The new model meets the champion, then fixed agents.")
    profile: Profile = setting({}, "Self-play is timed part by part.")
    policies: Policies = setting({}, "The searches with no network, in the arena and in `penlight match`.")
    gym: Gym = setting({}, "For Gym environments.")
    generations: dict[str, Generation] = setting(
        generation_table(5), "`penlight run --generations N` rewrites this table and `latest`.", min_length=1
    )
    latest: int = setting(5, "the generation whose champion is published")
    goal: int = setting(0, "if above `latest`, `penlight run` goes on to it, a table at a time", ge=0)

    @property
    def is_planner(self) -> bool:
        return self.game == MINIHACK

    @property
    def unused(self) -> set[str]:
        """Name the settings that this game does not read."""
        if self.is_planner:
            searching = {
                "history",
                "discount",
                "network",
                "selfplay",
                "train",
                "arena",
                "profile",
                "policies",
            }
            return searching | {"cards", "decks", "gym"}
        planning = {"tasks", "planner", "sampler", "lessons", "imitation"}
        return planning if self.game == LOVECA else planning | {"cards", "decks"}

    @property
    def base(self) -> int:
        """The generation that the table carries on from."""
        return int(next(iter(self.generations))) - 1

    def parent(self, generation: int) -> int:
        return generation - 1 if generation > self.base + 1 else 0

    @field_validator("method")
    @classmethod
    def _suits_game(cls, method: str, info: ValidationInfo) -> str:
        game = info.data.get("game", "")
        if game and (method == "remdm") != (game == MINIHACK):
            raise ValueError("remdm is the method for minihack, and for nothing else")
        if (method, game) == ("mu", LOVECA):
            raise ValueError("mu needs a fixed set of actions, which Loveca does not have; use alpha")
        if method == "alpha" and is_gym(game):
            raise ValueError("alpha needs to copy positions, which Gym does not allow; use mu")
        return method

    @field_validator("history")
    @classmethod
    def _can_be_stacked(cls, history: int, info: ValidationInfo) -> int:
        if history > 1 and info.data.get("game") == LOVECA:
            raise ValueError("must be 1: only the board games and Gym stack frames")
        return history

    @field_validator("generations")
    @classmethod
    def _in_line(cls, table: dict[str, Generation]) -> dict[str, Generation]:
        first = next(iter(table))
        base = int(first) - 1 if first.isdecimal() and int(first) else 0
        for (name, row), (due, wanted) in zip(
            table.items(), generation_table(base + len(table), base).items(), strict=True
        ):
            if (name, row.parent) != (due, wanted["parent"]):
                raise ValueError(f'row {int(due) - base} must be "{due}": {{parent: {wanted["parent"]}}}')
        return table

    @field_validator("latest")
    @classmethod
    def _in_table(cls, latest: int, info: ValidationInfo) -> int:
        if "generations" in info.data and str(latest) not in info.data["generations"]:
            raise ValueError(f"is not in the table; `penlight run --generations {latest}` sets both")
        return latest
