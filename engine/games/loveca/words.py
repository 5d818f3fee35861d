"""Actions and positions in words."""

import numpy as np

from penlight.engine.bits import members
from penlight.engine.cards.bytecode import AREAS, COLOURS, FORMATIONS, Area, Energy, Prompt, Stat, Zone
from penlight.engine.cards.english import colour_name, hearts_in_words, words
from penlight.engine.cards.pool import CardPool
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca.actions import SPOTS, Baton, Verb, second_partner_area, split_action
from penlight.engine.games.loveca.modifiers import stat_of
from penlight.engine.games.loveca.state import EMPTY, PLAYER_SLOT, Step, dereference
from penlight.engine.jit import Array, entry

_PICKS = {
    Prompt.MULLIGAN: "mulligan {}",
    Prompt.SET_LIVE: "set {}",
    Prompt.WON_LIVE: "move {} to the success zone",
    Prompt.SELECT: "choose {}",
    Prompt.TO_HAND: "take {}",
    Prompt.DISCARD: "discard {}",
    Prompt.TO_DECK_TOP: "put {} on the deck",
    Prompt.TO_DECK_BOTTOM: "put {} under the deck",
    Prompt.TO_SUCCESS: "move {} to the success zone",
    Prompt.TO_LIVE_ZONE: "place {}",
    Prompt.TUCK: "put {} under the member",
    Prompt.BOOST: "target {}",
    Prompt.REPOSITION: "move {}",
}
_ANSWERS = {
    Prompt.TURN_ORDER: ("go first", "go second"),
    Prompt.PLAYER: ("choose yourself", "choose the opponent"),
    Prompt.CONFIRM: ("no", "yes"),
    Prompt.ENERGY_STATE: [f"use {words(state)} energy" for state in Energy],
    Prompt.COLOUR: [f"choose {colour_name(colour)}" for colour in range(COLOURS)],
}
_RESULTS = {
    Status.WON_BY_0: "player 0 has won",
    Status.WON_BY_1: "player 1 has won",
    Status.DRAWN: "drawn",
    Status.CAPPED: "stopped at the cap on turns",
    Status.OVERFLOWED: "outgrew the engine's state",
}


def card_name(pool: CardPool, player: np.void, slot: int) -> str:
    if slot == PLAYER_SLOT:
        return "a delayed effect"
    card = pool.printed(player["cards"][slot])
    return f"{card.name} ({card.number})"


def describe_action(pool: CardPool, s: np.void, action: int) -> str:
    verb, card, option = split_action(int(action))
    owner, slot = dereference(card)
    player, prompt = s["players"][owner], Prompt(s["prompt"])
    if verb == Verb.PASS:
        return "pass"
    if verb == Verb.ANSWER:
        return _describe_answer(pool, s, prompt, option)
    name = "their " * int(owner != s["to_act"]) + card_name(pool, player, slot)
    if verb == Verb.PLAY:
        area, baton = option % AREAS, option // AREAS
        second = f" with the {words(Area(second_partner_area(area, baton)))} too" * (baton > Baton.ONE)
        how = (
            f" by baton touch{second}"
            if baton
            else " over its member" * int(player["members"][area] != EMPTY)
        )
        return f"play {name} to the {words(Area(area))}{how}"
    spot = option if verb == Verb.PICK else option % SPOTS
    where = f" in the {words(Area(spot))}" if spot < AREAS else f", copy {spot - AREAS + 1}" * (spot > AREAS)
    if verb == Verb.PICK:
        return _PICKS.get(prompt, f"{words(prompt)} {{}}").format(name + where)
    return f"{'use' if verb == Verb.ACTIVATE else 'resolve'} ability {option // SPOTS + 1} of {name}{where}"


def _describe_answer(pool: CardPool, s: np.void, prompt: Prompt, option: int) -> str:
    owner, slot = dereference(int(s["about"]))
    match prompt:
        case Prompt.DEBUT_AREA | Prompt.NEW_AREA:
            return f"put {card_name(pool, s['players'][owner], slot)} in the {words(Area(option))}"
        case Prompt.NUMBER:
            return f"choose {option}"
        case Prompt.ABILITY:
            return f"choose ability {option + 1}"
        case Prompt.MODE:
            return "choose option " + " and ".join(str(mode + 1) for mode in members(option))
        case Prompt.FORMATION:
            occupied = s["players"][s["to_act"]]["members"] != EMPTY
            moves = [(Area(a), Area(b)) for a, b in enumerate(FORMATIONS[option]) if a != b and occupied[a]]
            return "move " + (", ".join(f"{words(a)} to {words(b)}" for a, b in moves) or "nobody")
        case _:
            return _ANSWERS[prompt][option]


@entry
def read_stats(states: Array, pools: Array, owner: int, slot: int, stats: Array) -> None:
    for stat in range(len(stats)):
        stats[stat] = stat_of(pools[0], states[0].players[owner], slot, stat)


def current_stats(rules: np.ndarray, s: np.void, owner: int, slot: int) -> list[int]:
    return stats_in(np.array([s]), rules, owner, slot)


def stats_in(states: np.ndarray, rules: np.ndarray, owner: int, slot: int) -> list[int]:
    """Return a card's numbers under all effects, indexed by `Stat`."""
    stats = np.zeros(max(Stat) + 1, np.int64)
    read_stats(states, rules, owner, int(slot), stats)
    return stats.tolist()


def describe_position(pool: CardPool, rules: np.ndarray, s: np.void, viewer: int) -> str:
    lines = [f"Turn {s['turn']}, {words(Step(s['step']))} step; player {s['leader']} goes first."]
    for owner in (1 - viewer, viewer):
        lines += _describe_player(pool, rules, s, owner, viewer)
    if s["status"] != Status.ONGOING:
        return "\n".join([*lines, f"Game over: {_RESULTS[Status(s['status'])]}."])
    question = f"Player {s['to_act']} to decide: {words(Prompt(s['prompt']))}"
    if s["depth"]:
        frame = s["frames"][s["depth"] - 1]
        question += f", for {card_name(pool, s['players'][frame['master']], frame['source'])}"
    if s["to_act"] == viewer and s["picked"].any():
        picks = [card_name(pool, s["players"][p], slot) for p in range(2) for slot in members(s["picked"][p])]
        question += f"; picked so far: {', '.join(picks)}"
    return "\n".join([*lines, question + "."])


def _describe_player(pool: CardPool, rules: np.ndarray, s: np.void, owner: int, viewer: int) -> list[str]:
    player = s["players"][owner]
    zones, energy, known = player["zones"], player["energy"], player["known_to"][viewer]

    def names(cards: int) -> str:
        return ", ".join(card_name(pool, player, slot) for slot in members(cards))

    lines = [
        f"Player {owner}{' (you)' * (owner == viewer)}: {len(members(zones[Zone.SUCCESS]))} Lives won, "
        f"energy {energy[Energy.ACTIVE]}/{energy[Energy.ACTIVE] + energy[Energy.WAITED]}, "
        f"hand {len(members(zones[Zone.HAND]))}, face down {len(members(zones[Zone.FACE_DOWN]))}, "
        f"deck {player['deck_count']}"
    ]
    for area, slot in zip(Area, player["members"], strict=True):
        if slot != EMPTY:
            stats = current_stats(rules, s, owner, slot)
            marks = "".join(f"; {words(m)}" for m in (Zone.WAITED, Zone.ENTERED) if slot in members(zones[m]))
            marks += f"; {stats[Stat.ENERGY_UNDER]} energy under it" * bool(stats[Stat.ENERGY_UNDER])
            under = [card for card in members(zones[Zone.UNDER_MEMBER]) if player["last_area"][card] == area]
            marks += f"; under it: {names(sum(1 << card for card in under))}" * bool(under)
            facts = f"cost {stats[Stat.COST]}; blades: {stats[Stat.BLADES]}; hearts: {hearts_in_words(stats[:COLOURS])}"
            lines.append(f"  {words(area)}: {card_name(pool, player, slot)}: {facts}{marks}")
    for slot in members(zones[Zone.LIVE]):
        stats = current_stats(rules, s, owner, slot)
        need = hearts_in_words(stats[Stat.NEED :][:COLOURS])
        lines.append(f"  Live: {card_name(pool, player, slot)}: score {stats[Stat.SCORE]}; needs: {need}")
    shown = [Zone.HAND, Zone.FACE_DOWN] * (owner == viewer) + [Zone.YELL, Zone.SUCCESS, Zone.WAITING_ROOM]
    lists = {words(zone): names(zones[zone]) for zone in shown}
    lists |= {"known in hand": names(known["in_hand"]), "in hand or face down": names(known["maybe_set"])}
    lists["known in deck"] = ", ".join(
        f"{player['deck_count'] - place}. {card_name(pool, player, player['deck'][place])}"
        for place in reversed(members(known["pinned"]))
    )
    return lines + [f"  {label}: {cards}" for label, cards in lists.items() if cards]
