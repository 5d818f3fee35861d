"""Readers of players, places and noun phrases. Each phrase about cards means a tuple of filters."""

from itertools import chain

from penlight.engine.cards.bytecode import Area, Compare, Stat, Trait, Who, Zone
from penlight.engine.cards.language.rules import READERS, as_is, means, reader, require
from penlight.engine.cards.printed import Colour
from penlight.engine.cards.tree import (
    LIVE_CARD,
    MEMBER_CARD,
    THIS,
    AnyOf,
    Cards,
    Different,
    Except,
    Has,
    In,
    InArea,
    Measure,
    Named,
    Node,
    Number,
    OnStage,
    Role,
    Shares,
    Tagged,
    Those,
    Total,
)

Bound = tuple[Compare, int]
AT_LEAST_ONE = (Compare.AT_LEAST, 1)
LIMITS = {"以上": Compare.AT_LEAST, "以下": Compare.AT_MOST, None: Compare.EQUAL}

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
    "メンバー": (OnStage(),),
    "メンバーカード": (MEMBER_CARD,),
    "ライブカード": (LIVE_CARD,),
}
_TRAITS = {
    "名前": Trait.NAME,
    "カード名": Trait.NAME,
    "グループ名": Trait.GROUP,
    "ユニット名": Trait.UNIT,
    "コスト": Trait.COST,
}


class AllOf(Node):
    """Names or groups joined by と. A list of cards to take from is an either-or; a list to have is not."""

    options: tuple[Cards, ...]


READERS.update(zone=_ZONES.get, noun=_NOUNS.get, trait=_TRAITS.get, marker=as_is, heart_kind=as_is)
means(master=Who.MASTER, opponent=Who.OPPONENT, actor=Who.ACTOR, both=Who.BOTH, either=Who.EITHER)
means(
    this=THIS, rest=(Those(Role.REST),), among_pile=(Those(Role.PILE),), other=(Except(THIS),), no_filter=()
)
means(discarded=Role.DISCARDED, revealed=Role.REVEALED, chosen=Role.CHOSEN)
means(cost=Measure(Stat.COST), score=Measure(Stat.SCORE), need_total=Measure(Stat.NEED))
means(original_blades=Measure(Stat.BLADES, original=True))
means(
    baton_touched=(In(Who.BOTH, Zone.BATON_TOUCHED),),
    entered=(In(Who.BOTH, Zone.ENTERED),),
    moved=(In(Who.BOTH, Zone.MOVED),),
)


def whose(owner: Who | None) -> Who:
    """A zone with no owner named is that of whoever acts (4.1.6)."""
    return Who.ACTOR if owner is None else owner


def any_of(options: list[Cards]) -> Cards:
    return options[0] if len(options) == 1 else (AnyOf(tuple(options)),)


def colour_of(icon: str) -> Colour:
    return Colour[icon.strip("<>").removeprefix("b_").upper()]


def direction(adjective: str) -> Compare:
    return Compare.MORE if adjective[0] in "高多大" else Compare.LESS


@reader
def area(word: str) -> Area:
    return _AREAS[word[0]]


@reader
def zone_of(owner: Who | None, zone: Zone) -> Cards:
    return (In(whose(owner), zone),)


@reader
def zones_of(owner: Who | None, *zones: Zone) -> Cards:
    return any_of([zone_of(owner, zone) for zone in zones])


@reader
def area_of(owner: Who | None, area: Area) -> Cards:
    return (*zone_of(owner, Zone.STAGE), InArea(1 << area))


@reader
def yelled(owner: Who, *filters: Cards) -> Cards:
    return cards(zone_of(owner, Zone.YELL), *filters)


@reader
def performing(owner: Who) -> Cards:
    return zone_of(owner, Zone.LIVE)  # Q38


@reader
def hand(owner: Who | None) -> Cards:
    return zone_of(owner, Zone.HAND)


@reader
def cards(*filters: Cards | None) -> Cards:
    parts = tuple(dict.fromkeys(chain(*filter(None, filters))))
    require(
        sum(isinstance(part, In) and part.zone < Zone.WAITED for part in parts) <= 1, "cards in two places"
    )
    return parts


@reader
def among(cards: Cards) -> Cards:
    return (Those(Role.PILE),) if cards == those() else cards


@reader
def those(noun: Cards = ()) -> Cards:
    return (Those(),)


@reader
def those_done(role: Role, *filters: Cards) -> Cards:
    # Here ほかの sets the cards apart from the one just singled out, not from this member.
    return cards((Those(role),), *((Except(those()),) if f == (Except(THIS),) else f for f in filters))


def _listed(words: tuple[str, ...], kind: type[Tagged] | type[Named]) -> Cards:
    options: list[Cards] = [(kind(word[1:-1]),) for word in words[::2]]
    require(len(set(words[1::2])) <= 1, "a list mixes か and と")
    return (AllOf(tuple(options)),) if "と" in words else any_of(options)  # type: ignore[return-value]


@reader
def tags(*words: str) -> Cards:
    return _listed(words, Tagged)


@reader
def names(*words: str) -> Cards:
    return _listed(words, Named)


@reader
def named_exactly(name: str) -> Cards:
    return (Named(name[1:-1], exactly=True),)


@reader
def other_than(excluded: Cards) -> Cards:
    return (Except(excluded),)


@reader
def bound(number: str, limit: str | None) -> Bound:
    return LIMITS[limit], int(number)


@reader
def exactly(number: str) -> Bound:
    return Compare.EQUAL, int(number)


def having(measure: Measure, test: Compare, value: Number) -> Cards:
    """Filter by a number, among the cards that have such a number at all: a Live has no cost."""
    kind = LIVE_CARD if measure.stat in (Stat.SCORE, Stat.NEED) else MEMBER_CARD
    return kind, Has(measure, test, value)


@reader
def measured(measure: Measure, bound: Bound) -> Cards:
    return having(measure, *bound)


@reader
def costing(number: str, limit: str) -> Cards:
    return having(Measure(Stat.COST), *bound(number, limit))


@reader
def measured_against(other: Cards, measure: Measure, adjective: str) -> Cards:
    return having(measure, direction(adjective), Total(measure, other))


@reader
def measured_up_to(other: Cards, measure: Measure, limit: str) -> Cards:
    return having(measure, LIMITS[limit], Total(measure, other))


@reader
def colours(*icons: str) -> tuple[Colour, ...]:
    return tuple(map(colour_of, icons))


@reader
def with_hearts(colours: tuple[Colour, ...], bound: Bound | None) -> Cards:
    return any_of([(Has(Measure(Stat.HEARTS, colour), *(bound or AT_LEAST_ONE)),) for colour in colours])


@reader
def with_marker(marker: str) -> Cards:
    def has(stat: Stat) -> Cards:
        return (Has(Measure(stat), *AT_LEAST_ONE),)

    return {
        "<b_all>": (Has(Measure(Stat.BLADE_HEART), Compare.EQUAL, int(Colour.ALL)),),
        "<score>": has(Stat.SCORE_ICONS),
        "<draw>": has(Stat.DRAW_ICONS),
        "ブレードハート": any_of(
            [has(Stat.BLADE_HEART), has(Stat.DRAW_ICONS), has(Stat.SCORE_ICONS)]
        ),  # Q112
    }[marker]


@reader
def without_marker(marker: str) -> Cards:
    return other_than(with_marker(marker))


@reader
def traits(*traits: Trait) -> tuple[Trait, ...]:
    return traits


@reader
def different(traits: tuple[Trait, ...]) -> Cards:
    return tuple(map(Different, traits))


@reader
def sharing(other: Cards, trait: Trait) -> Cards:
    require(trait != Trait.COST, "cost is no shared trait")
    return (Shares(trait, other),)


@reader
def containing_name(other: Cards) -> Cards:
    return (Shares(Trait.NAME_PART, other),)


@reader
def oriented(state: str) -> Cards:
    waited = (In(Who.BOTH, Zone.WAITED),)
    return waited if state.startswith("ウェイト") else other_than(waited)
