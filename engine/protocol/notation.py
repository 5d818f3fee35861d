"""Positions and moves as the protocol writes them, and games as PGN."""

import datetime
import re
from collections.abc import Sequence

from penlight.engine.errors import InputError
from penlight.engine.games.boards.grid import BoardGame
from penlight.engine.games.contract import Game
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.position import Position

_PLIES_PER_LINE = 8
_DEAL = re.compile(r"decks (\d{1,9}) (\d{1,9}) seed (-?\d{1,19})")


def write_start(game: Game, deal: int, setup: int) -> str:
    if isinstance(game, BoardGame):
        return game.write_fen(Position.dealt(game, deal, setup).states[0])
    assert isinstance(game, Loveca)
    return "decks {} {} seed {}".format(*divmod(setup, len(game.decks)), deal)


def read_start(game: Game, text: str) -> Position:
    if isinstance(game, BoardGame):
        return Position(game, game.read_fen(text))
    assert isinstance(game, Loveca)
    found = _DEAL.fullmatch(text.lower())
    if (
        not found
        or max(int(found[1]), int(found[2])) >= len(game.decks)
        or not -(2**63) <= int(found[3]) < 2**63
    ):
        raise InputError(f"{text!r}: expected `decks A B seed N`, with decks from 0 to {len(game.decks) - 1}")
    return Position.dealt(game, int(found[3]), game.setup(int(found[1]), int(found[2])))


def write_move(game: Game, player: int, action: int) -> str:
    """A board move is written by its squares, and one of Loveca's as its code."""
    return game.describe_move(player, action) if isinstance(game, BoardGame) else str(action)


def make_move(position: Position, text: str) -> None:
    legal = {
        write_move(position.game, position.to_act, action.code): action for action in position.legal_actions()
    }
    if text.lower() not in legal:
        raise InputError(f"{text} is not a legal move; there are: {' '.join(legal) or 'none'}")
    position.step(legal[text.lower()])


def write_pgn(tags: dict[str, object], moves: Sequence[str], result: float) -> str:
    """`tags` has Variant, Event, Round, FEN, White and Black. `result` is White's: 1, 0 or -1."""
    outcome = "1-0" if result > 0 else "0-1" if result < 0 else "1/2-1/2"
    tags = {
        **{name: tags[name] for name in ("Variant", "Event")},
        "Date": f"{datetime.date.today():%Y.%m.%d}",
        "Site": "?",
        **{name: tags[name] for name in ("Round", "FEN", "White", "Black")},
        "Result": outcome,
        "PlyCount": len(moves),
        "TimeControl": "-",
    }
    escaped = {name: re.sub(r'(["\\])', r"\\\1", str(value)) for name, value in tags.items()}
    plies = [f"{ply // 2 + 1}. " * (ply % 2 == 0) + move for ply, move in enumerate(moves)]
    lines = [
        " ".join(plies[start : start + _PLIES_PER_LINE]) for start in range(0, len(plies), _PLIES_PER_LINE)
    ]
    return (
        "".join(f'[{name} "{value}"]\n' for name, value in escaped.items())
        + "\n"
        + "\n".join(lines)
        + f" {outcome}\n\n"
    )
