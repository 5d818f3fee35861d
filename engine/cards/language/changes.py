"""Readers of the actions that change a card's or a player's numbers and abilities."""

from collections import Counter
from dataclasses import replace
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Calc, Event, Layer, Stat, Who, Zone
from penlight.engine.cards.language import nouns
from penlight.engine.cards.language.nouns import SIX_COLOURS, colour_of, zone_of
from penlight.engine.cards.language.numbers import HowMany, times
from penlight.engine.cards.language.rules import means, reader, require
from penlight.engine.cards.language.verbs import TOPIC
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import Amount, Cards, Change, Effect, Measure, Number, Pick

Target = tuple[Pick, Stat, bool]
"""Whose stat, which, and whether it can only be set."""
Delta = tuple[bool, Number]
"""Whether the stat is set rather than added to, and the value."""

means(chosen_heart=(Amount(Stat.HEARTS, 1),), need_of_topic=Pick(TOPIC))
means(cannot_live=Change(Pick(t.PLAYER), (Amount(Stat.CANNOT_LIVE, 1),)))
means(stays_waited=Change(Pick(TOPIC), (Amount(Stat.STAYS_WAITED, 1),)))
means(
    no_baton_touch=t.Innate(Stat.NO_BATON_TOUCH),
    no_success_zone=t.Innate(Stat.NO_SUCCESS_ZONE),
)


def _player(who: Who | None) -> Pick:
    return Pick(zone_of(who, Zone.PLAYER))


def _sign(verb: str) -> int:
    return -1 if verb[0] in "減少" else 1


@reader
def icons(*icons: str) -> tuple[Amount, ...]:
    return tuple(
        Amount(Stat.BLADES, count) if icon == "<blade>" else Amount(Stat.HEARTS, count, colour_of(icon))
        for icon, count in Counter(icons).items()
    )


@reader
def hearts_like(cards: Cards) -> tuple[Amount, ...]:
    totals = {colour: t.Total(Measure(Stat.HEARTS, colour), cards) for colour in SIX_COLOURS}
    return tuple(Amount(Stat.HEARTS, t.Calculate(n, Calc.MIN, 1), colour) for colour, n in totals.items())


@reader
def gains(amounts: tuple[Amount, ...], number: str | Number | None) -> Effect:
    factor = int(number) if isinstance(number, str) else number or 1
    return Change(Pick(TOPIC), tuple(replace(each, value=times(each.value, factor)) for each in amounts))


@reader
def loses(amounts: tuple[Amount, ...]) -> Effect:
    return gains(amounts, -1)


@reader
def gains_so_many(amount: HowMany, amounts: tuple[Amount, ...]) -> Effect:
    if amount.count is None or amount.up_to:
        raise t.Unsupported("expected a number")
    return gains(amounts, amount.count)


@reader
def gains_abilities_of(cards: Cards, trigger: str) -> Effect:
    return t.CopyAbilities(Pick(TOPIC), cards, nouns.event_of(trigger))


@reader
def baton_touch_with(members: str) -> Effect:
    require(int(members) == 2, "a baton touch is with one member or two")
    return t.Innate(Stat.DOUBLE_BATON_TOUCH)


@reader
def baton_touch_only_with(tag: str) -> Effect:
    return t.Innate(Stat.NO_BATON_TOUCH, except_for=tag[1:-1])


@reader
def gains_ability(text: str) -> Effect:
    from penlight.engine.cards.language.abilities import parse_ability  # Abilities nest.

    ability = parse_ability(text[1:-1])
    match ability.effects:
        case (Change(_, (Amount(Stat.TOTAL_SCORE, int()),) as amounts),) if ability == t.Ability(
            (Event.CONSTANT,), (Change(Pick(t.PLAYER), amounts),)
        ):
            return Change(Pick(TOPIC), amounts)  # The commonest grant is just a number on the card.
    return t.Grant(Pick(TOPIC), ability)


@reader
def stat_of(pick: Pick | None, measure: Measure) -> Target:
    require(measure.stat != Stat.NEED, "required hearts change by colour")
    return pick or Pick(TOPIC), measure.stat, measure.layer == Layer.ORIGINAL


@reader
def original_blades_of(pick: Pick) -> Target:
    return pick, Stat.BLADES, True


@reader
def total_score_of(owner: Who | None) -> Target:
    return _player(owner), Stat.TOTAL_SCORE, False


@reader
def play_cost_of(cards: Cards) -> Target:
    return Pick(nouns.cards(nouns.hand(Who.MASTER), cards)), Stat.PLAY_COST, False


@reader
def yell_count_of(owner: Who) -> Target:
    return _player(owner), Stat.YELL_COUNT, False


@reader
def set_limit_of(player: Who) -> Target:
    return _player(player), Stat.SET_LIMIT, False


@reader
def by_signed(signed: str) -> Delta:
    return False, int(signed)


@reader
def by_so_many(number: str, verb: str) -> Delta:
    return False, int(number) * _sign(verb)


@reader
def to_number(number: str) -> Delta:
    return True, int(number)


@reader
def to_amount(number: Number) -> Delta:
    return True, number


@reader
def change_stat(target: Target, *rest: Any) -> tuple[Any, ...]:
    (pick, stat, must_set), (*floating, (sets, value)) = target, rest
    require(sets == must_set or stat in (Stat.COST, Stat.SCORE), "that number cannot be changed so")
    effect: Effect = Change(pick, (Amount(stat, value),), sets)
    for node in t.walk(value):
        if isinstance(node, t.Total):  # With no card to take the value from, nothing happens (9.6.3.1.3).
            effect = t.If(t.exists(node.cards), (effect,))
    return (*floating, effect)


@reader
def need(pick: Pick | None) -> Pick:
    return pick or Pick(TOPIC)


@reader
def change_need(pick: Pick, *rest: Any) -> tuple[Any, ...]:
    floating = [part for part in rest if not isinstance(part, tuple | str)]
    lists, verbs = rest[len(floating) :: 2], rest[len(floating) + 1 :: 2]
    amounts = (
        Amount(Stat.NEED, count * _sign(verb), colour)
        for colours, verb in zip(lists, verbs, strict=True)
        for colour, count in Counter(colours).items()
    )
    return (*floating, Change(pick, tuple(amounts)))


@reader
def set_need(pick: Pick, *patterns: tuple[Colour, ...]) -> Effect:
    def change(pattern: tuple[Colour, ...]) -> Effect:
        require(Colour.ALL not in pattern, "no Live requires ALL hearts")
        amounts = (
            Amount(Stat.NEED, pattern.count(colour), colour) for colour in (Colour.COLOURLESS, *SIX_COLOURS)
        )
        return Change(pick, tuple(amounts), sets=True)

    return change(patterns[0]) if len(patterns) == 1 else t.Modes(tuple((change(each),) for each in patterns))


@reader
def recolour_hearts(pick: Pick, heart: str | tuple[Amount]) -> Effect:
    return t.RecolourHearts(pick, colour_of(heart) if isinstance(heart, str) else None)


@reader
def recolour_yell(colours: tuple[Colour, ...], to: str) -> Effect:
    return t.RecolourYell(colours, colour_of(to))


@reader
def no_activation(owner: Who) -> Effect:
    return Change(_player(owner), (Amount(Stat.NO_ACTIVATION, 1),))


@reader
def counts_as(*tags: str) -> Effect:
    return t.CountsAs(tuple(tag[1:-1] for tag in tags))
