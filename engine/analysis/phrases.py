"""Decisions in a player's words: the question, and each answer in full and as a short label."""

from penlight.engine.cards.bytecode import AREAS, Area, Prompt
from penlight.engine.cards.english import words
from penlight.engine.games.loveca.actions import PASS, SPOTS, Baton, Verb, second_partner_area, split_action
from penlight.engine.games.loveca.main_phase import baton_partners, card_in_hand, price
from penlight.engine.games.loveca.state import EMPTY
from penlight.engine.games.position import Position
from penlight.engine.jit import Array, entry

_PICKS = {
    Prompt.MULLIGAN: ("Send back any cards for new ones", "Send back"),
    Prompt.SET_LIVE: ("Set cards face down for the Live, and draw as many", "Set"),
    Prompt.WON_LIVE: ("Choose the Live for your success zone", "Success zone"),
    Prompt.SELECT: ("Choose a card", "Choose"),
    Prompt.TO_HAND: ("Choose a card for the hand", "Take"),
    Prompt.DISCARD: ("Choose a card for the waiting room", "Discard"),
    Prompt.TO_DECK_TOP: ("Put cards on the deck; the first ends up highest", "On the deck"),
    Prompt.TO_DECK_BOTTOM: ("Put cards under the deck; the first ends up highest", "Under the deck"),
    Prompt.TO_SUCCESS: ("Choose a card for the success zone", "Success zone"),
    Prompt.DEBUT: ("Choose a member to debut", "Debut"),
    Prompt.REVEAL: ("Choose a card to reveal", "Reveal"),
    Prompt.WAIT: ("Choose a member to wait", "Wait"),
    Prompt.ACTIVATE: ("Choose a member to make active", "Activate"),
    Prompt.BOOST: ("Choose the card that the effect applies to", "Choose"),
    Prompt.REPOSITION: ("Choose a member to move", "Move"),
    Prompt.TO_LIVE_ZONE: ("Choose a card for the Live zone", "Place"),
    Prompt.NEGATE: ("Choose a card whose ability is negated", "Negate"),
    Prompt.TUCK: ("Choose a card to put under the member", "Put under"),
}
"""The question, and the label on each card."""
QUESTIONS = {prompt: question for prompt, (question, _) in _PICKS.items()} | {
    Prompt.TURN_ORDER: "Do you go first or second?",
    Prompt.MAIN: "Play members and use abilities",
    Prompt.NEXT_ABILITY: "Which ability resolves next?",
    Prompt.CONFIRM: "Use this effect?",
    Prompt.DEBUT_AREA: "Where does the member debut?",
    Prompt.NEW_AREA: "Where does the member move?",
    Prompt.FORMATION: "Rearrange the stage",
    Prompt.COLOUR: "Choose a colour",
    Prompt.MODE: "Choose among the options, counted as printed",
    Prompt.ENERGY_STATE: "Which energy?",
    Prompt.NUMBER: "Choose a number",
    Prompt.PLAYER: "Choose a player",
    Prompt.ABILITY: "Choose an ability",
}
_PASSES = {
    Prompt.MAIN: ("end the main phase",) * 2,
    Prompt.MULLIGAN: ("keep the hand", "keep the rest"),
    Prompt.SET_LIVE: ("set nothing", "set no more"),
}
"""Before any pick, and after."""


def phrase(position: Position, code: int) -> str:
    state = position.states[0]
    if code != PASS:
        return position.game.describe_action(state, code)
    return _PASSES.get(state["prompt"], ("choose none", "choose no more"))[bool(state["picked"].any())]


def label(position: Position, code: int) -> str:
    """For a button. One that concerns a card stands by it, and does not name it."""
    state, (verb, card, option) = position.states[0], split_action(code)
    if verb == Verb.PLAY:
        return f"{Area(option % AREAS).name[0]}⚡{_price(position.states, position.game.rules, card, option)}"
    if verb == Verb.PICK:
        return _PICKS[state["prompt"]][1] + f" copy {option - AREAS + 1}" * (option > AREAS)
    if verb in (Verb.ACTIVATE, Verb.RESOLVE):
        return f"{'Use' if verb == Verb.ACTIVATE else 'Resolve'} ability {option // SPOTS + 1}"
    text = (
        words(Area(option))
        if state["prompt"] in (Prompt.DEBUT_AREA, Prompt.NEW_AREA)
        else phrase(position, code)
    )
    text = text.removeprefix("choose ") if verb == Verb.ANSWER else text
    return text[0].upper() + text[1:]


def way_to_play(position: Position, option: int) -> str:
    """Return what the plays of a card that differ only in their area have in common."""
    state, (baton, area) = position.states[0], divmod(option, AREAS)
    if baton > Baton.ONE:
        return f"Baton touch, with the {words(Area(second_partner_area(area, baton)))} too"
    is_taken = state["players"][state["to_act"]]["members"][area] != EMPTY
    return "Baton touch" if baton else "Replace" if is_taken else "Play"


@entry
def _price(states: Array, pools: Array, card: int, option: int) -> int:
    player = states[0].players[states[0].to_act]
    return price(pools[0], player, card_in_hand(player, card), baton_partners(player, option))
