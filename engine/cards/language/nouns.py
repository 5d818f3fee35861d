"""Readers of players, places and noun phrases. Each phrase about cards means a tuple of filters."""

from itertools import chain
from typing import Any, get_args

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import Area, Compare, Event, Layer, Stat, Trait, Who, Zone
from penlight.engine.cards.language.rules import READERS, means, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import THIS, Cards, Measure, Role

Bound = tuple[Compare, int]
AT_LEAST_ONE = (Compare.AT_LEAST, 1)
LIMITS = {"以上": Compare.AT_LEAST, "以下": Compare.AT_MOST, "未満": Compare.LESS, None: Compare.EQUAL}
SIX_COLOURS = tuple(Colour)[Colour.PINK : Colour.ALL]
THOSE: Cards = (t.Those(),)

_ZONES = {
    "ステージ": Zone.STAGE,
    "控え室": Zone.WAITING_ROOM,
    "手札": Zone.HAND,
    "ライブカード置き場": Zone.LIVE,
    "成功ライブカード置き場": Zone.SUCCESS,
}
_AREAS = {"左": Area.LEFT, "セ": Area.CENTRE, "右": Area.RIGHT}
_NOUNS: dict[str, Cards] = {
    "カード": (),
    "メンバー": (t.OnStage(),),
    "メンバーカード": (t.MEMBER_CARD,),
    "ライブカード": (t.LIVE_CARD,),
}
_TRAITS = {
    "名前": Trait.NAME,
    "カード名": Trait.NAME,
    "グループ名": Trait.GROUP,
    "ユニット名": Trait.UNIT,
    "コスト": Trait.COST,
}
_FILTER_ORDER = {kind: rank for rank, kind in enumerate(get_args(t.Filter))}


class AllOf(t.Node):
    """Kinds of card joined by と. A list of cards to take from is an either-or; a list to have is not."""

    options: tuple[Cards, ...]


READERS.update(zone=_ZONES.get, noun=_NOUNS.get, trait=_TRAITS.get)
means(master=Who.MASTER, opponent=Who.OPPONENT, actor=Who.ACTOR, both=Who.BOTH, either=Who.EITHER)
means(chosen_player=Who.CHOSEN, this=THIS, rest=(t.Those(Role.REST),), among_pile=(t.Those(Role.PILE),))
means(other=(t.Except(THIS),), no_filter=())
means(discarded=Role.DISCARDED, revealed=Role.REVEALED, chosen=Role.CHOSEN, put_somewhere=Role.PUT)
means(taken=Role.TAKEN, drawn=Role.DRAWN, waited=Role.WAITED, activated=Role.ACTIVATED, debuted=Role.DEBUTED)
means(cost=Measure(Stat.COST), score=Measure(Stat.SCORE), need_total=Measure(Stat.NEED))
means(
    original_cost=Measure(Stat.COST, layer=Layer.ORIGINAL),
    original_score=Measure(Stat.SCORE, layer=Layer.ORIGINAL),
)
means(with_that_colour=(t.OfChosenColour(Stat.HEARTS),), needing_that_colour=(t.OfChosenColour(Stat.NEED),))
means(original_blades=Measure(Stat.BLADES, layer=Layer.ORIGINAL))
means(baton_touched=Zone.BATON_TOUCHED, entered=Zone.ENTERED, moved=Zone.MOVED)
means(
    with_gained_hearts=(t.Has(Measure(Stat.HEARTS, layer=Layer.GAINED), *AT_LEAST_ONE),),
    with_energy_under=(t.Has(Measure(Stat.ENERGY_UNDER), *AT_LEAST_ONE),),
)


def whose(owner: Who | None) -> Who:
    """A zone with no owner named is that of whoever acts (4.1.6)."""
    return Who.ACTOR if owner is None else owner


def any_of(options: list[Cards]) -> Cards:
    return options[0] if len(options) == 1 else (t.AnyOf(tuple(options)),)


def colour_of(icon: str) -> Colour:
    return Colour[icon.strip("<>").removeprefix("b_").upper()]


def event_of(icon: str) -> Event:
    return Event[icon.strip("<>").upper()]


def direction(adjective: str) -> Compare:
    return Compare.MORE if adjective[0] in "高多大" else Compare.LESS


def location(cards: Cards) -> Cards:
    return tuple(part for part in cards if t.locates(part) or isinstance(part, t.InArea))


def marked(zone: Zone) -> Cards:
    return (t.In(Who.BOTH, zone),)


def zone_of(owner: Who | None, zone: Zone) -> Cards:
    return (t.In(whose(owner), zone),)


@reader
def words(*words: str) -> tuple[str, ...]:
    return words


# Places


@reader
def area(word: str) -> Area:
    return _AREAS[word[0]]


@reader
def zones_of(owner: Who | None, *zones: Zone) -> Cards:
    return any_of([zone_of(owner, zone) for zone in zones])


@reader
def zone_or_performing(owner: Who | None, zone: Zone) -> Cards:
    return zones_of(owner, zone, Zone.LIVE)


@reader
def areas_of(owner: Who | None, area: Area, word: str | None = None, other: Area | None = None) -> Cards:
    areas = [1 << each for each in (area, other) if each is not None]
    where: Any = (
        AllOf(tuple((t.InArea(each),) for each in areas)) if word == "と" else t.InArea(sum(set(areas)))
    )
    return (*zone_of(owner, Zone.STAGE), where)


@reader
def under_members(members: Cards) -> Cards:
    return (t.Under(members),)


@reader
def facing(members: Cards) -> Cards:
    return (t.Facing(members),)


@reader
def among(cards: Cards) -> Cards:
    require(location(cards) or any(isinstance(node, t.Named) for node in t.walk(cards)), "among which cards?")
    return (t.Those(Role.PILE),) if cards == THOSE else cards


@reader
def yelled(owner: Who, *filters: Cards) -> Cards:
    return cards(zone_of(owner, Zone.YELL), *filters)


@reader
def performing(owner: Who) -> Cards:
    return zone_of(owner, Zone.LIVE)  # Q38


def owned_by(owner: Who) -> Cards:
    return () if owner == Who.BOTH else any_of([zone_of(owner, Zone.MEMBERS), zone_of(owner, Zone.LIVES)])


@reader
def owned(owner: Who, *filters: Cards) -> Cards:
    """自分のメンバー are on one's stage, and 自分のライブカード in one's Live zone, unless more is said."""
    described = cards(*filters)
    require(not any(node is Who.ACTOR for node in t.walk(described)), "the owner is that of the next place")
    require(owner != Who.BOTH or not described, "both players' what?")
    kind = Zone.LIVES if t.LIVE_CARD in described else Zone.MEMBERS if t.OnStage() in described else None
    return cards(described, zone_of(owner, kind) if kind else owned_by(owner))


@reader
def hand(owner: Who | None) -> Cards:
    return zone_of(owner, Zone.HAND)


# Noun phrases


@reader
def cards(*filters: Cards | None) -> Cards:
    """Join filters in a fixed order, so that the order of the words makes no difference."""
    parts = set(chain(*filter(None, filters)))
    require(sum(isinstance(part, t.In) and t.locates(part) for part in parts) <= 1, "cards in two places")
    require(t.LIVE_CARD not in parts or not parts & {t.MEMBER_CARD, t.OnStage()}, "a Live that is a member")
    require(sum(isinstance(part, t.This | t.Those) for part in parts) <= 1, "two different cards")
    return tuple(
        sorted(parts, key=lambda part: (_FILTER_ORDER.get(type(part), len(_FILTER_ORDER)), repr(part)))
    )


def _joined(first: Cards, second: Cards, kind: Any) -> Cards:
    """A place named before both kinds holds for both."""
    where = () if location(second) or first == THIS else location(first)
    first = tuple(part for part in first if part not in where)
    require(first != second and first and second, "one kind includes the other")
    require(len(first) == 1 or len(second) > 1, "cannot tell whether the description holds for both kinds")
    return cards(where, (kind((first, second)),))


@reader
def either_kind(first: Cards, second: Cards) -> Cards:
    return _joined(first, second, t.AnyOf)


@reader
def both_kinds(first: Cards, second: Cards) -> Cards:
    return _joined(first, second, AllOf)


@reader
def those(noun: Cards = ()) -> Cards:
    return (t.Those(Role.MEMBER),) if t.OnStage() in noun else THOSE


@reader
def those_done(role: Role, *filters: Cards) -> Cards:
    # Here ほかの sets the cards apart from the one just singled out, not from this member.
    return cards((t.Those(role),), *((t.Except(THOSE),) if f == (t.Except(THIS),) else f for f in filters))


@reader
def those_replaced(*filters: Cards) -> Cards:
    return those_done(Role.PARTNERS, *filters)


def _listed(words: tuple[str, ...], kind: type[t.Tagged] | type[t.Named]) -> Cards:
    options: list[Cards] = [(kind(word[1:-1]),) for word in words if len(word) > 1]
    require(not {"か", "と"} <= set(words), "a list mixes か and と")
    return (AllOf(tuple(options)),) if "と" in words else any_of(options)  # type: ignore[return-value]


@reader
def tags(*words: str) -> Cards:
    return _listed(words, t.Tagged)


@reader
def names(*words: str) -> Cards:
    return _listed(words, t.Named)


@reader
def named_exactly(name: str) -> Cards:
    return (t.Named(name[1:-1], exactly=True),)


@reader
def other_than(excluded: Cards) -> Cards:
    return (t.Except(excluded),)


@reader
def traits(*traits: Trait) -> tuple[Trait, ...]:
    return traits


@reader
def different(traits: tuple[Trait, ...]) -> Cards:
    return tuple(map(t.Different, traits))


@reader
def alike(trait: Trait) -> Cards:
    return (t.Alike(trait),)


@reader
def oriented(state: str) -> Cards:
    return marked(Zone.WAITED) if state.startswith("ウェイト") else other_than(marked(Zone.WAITED))


@reader
def with_history(*marks: Zone) -> Cards:
    return any_of([marked(mark) for mark in marks])
