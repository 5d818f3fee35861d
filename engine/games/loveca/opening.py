"""Setting up a game (6.2)."""

from penlight.engine.bits import below, has
from penlight.engine.cards.bytecode import AREAS, DECK_SIZE, Energy, Event, Stat, Zone
from penlight.engine.games.loveca.state import EMPTY, ENERGY_CARDS, PLAYER_SLOT
from penlight.engine.games.loveca.zones import deal, relabel
from penlight.engine.jit import Array, Record, count, inner
from penlight.engine.rng import shuffle_into

OPENING_HAND = 6
OPENING_ENERGY = 3


@inner
def _index_abilities(pool: Record, player: Record, card: Record, bit: int) -> None:
    for index in range(card.first_ability, card.first_ability + card.ability_count):
        ability = pool.abilities[index]
        works_in_play = ability.zone != Zone.HAND and ability.zone != Zone.WAITING_ROOM
        if has(ability.events, Event.CONSTANT):
            player.by_layer[ability.layer] |= bit
            player.constant_in_play |= bit if works_in_play else 0
            player.constant_in_hand |= 0 if works_in_play else bit
        if has(ability.events, Event.ACTIVATED):
            player.activated_in_play |= bit if works_in_play else 0
            player.activated_elsewhere |= 0 if works_in_play else bit


@inner
def _shuffle_deck(s: Record, player: Record) -> None:
    player.deck_count = count(player.zones[Zone.DECK])
    shuffle_into(s, player.zones[Zone.DECK], player.deck, 0)


@inner
def seat(s: Record, pool: Record, player: Record, deck: Array) -> None:
    """Give a cleared player record its shuffled deck and its energy deck."""
    for slot in range(DECK_SIZE):
        card, bit = pool.cards[deck[slot]], 1 << slot
        player.cards[slot] = deck[slot]
        player.first_copies |= bit if slot == 0 or deck[slot] != deck[slot - 1] else 0
        player.zones[Zone.LIVES if card.is_live else Zone.MEMBERS] |= bit
        player.by_blade_heart[card.stats[Stat.BLADE_HEART]] |= bit
        player.refuses_baton |= bit if card.stats[Stat.NO_BATON_TOUCH] else 0
        player.watchers |= bit if card.watches else 0
        s.watched |= card.watches
        _index_abilities(pool, player, card, bit)
    player.zones[Zone.PLAYER] = 1 << PLAYER_SLOT
    player.first_copies |= 1 << PLAYER_SLOT
    player.zones[Zone.DECK] = below(DECK_SIZE)
    player.energy[Energy.DECK] = ENERGY_CARDS
    for area in range(AREAS):
        player.members[area] = EMPTY
    _shuffle_deck(s, player)


@inner
def mulligan(s: Record, cards: int) -> None:
    """Draw the replacements first, and only then shuffle the old cards in (6.2.1.6)."""
    if cards:
        deal(s, s.current, count(cards), Zone.HAND)
        relabel(s.players[s.current], cards, Zone.DECK)
        _shuffle_deck(s, s.players[s.current])
