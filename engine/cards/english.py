"""An English reading of a syntax tree. It says what the engine will do, which is how to check a card."""

from enum import Enum
from typing import Any

from penlight.engine.cards import tree as t
from penlight.engine.cards.bytecode import (
    ALL_AREAS,
    FORMATIONS,
    Area,
    Calc,
    Compare,
    Event,
    Layer,
    Quantity,
    Stat,
    Trait,
    Who,
    Zone,
)
from penlight.engine.cards.printed import Colour, Kind, PrintedCard

_WHOSE = {
    Who.MASTER: "your",
    Who.OPPONENT: "the opponent's",
    Who.BOTH: "either player's",
    Who.ACTOR: "their own",
    Who.CHOSEN: "that player's",
}
_ZONES = {
    Zone.STAGE: "on {} stage",
    Zone.LIVE: "in {} Live zone",
    Zone.SUCCESS: "in {} success zone",
    Zone.YELL: "revealed by {} yell",
    Zone.PLAYER: "{} side",
    Zone.DEBUTED: "that entered {} stage this turn",
    Zone.DISCARDED_FROM_LIVE_ZONE: "discarded from {} Live zone this turn",
    Zone.ACTIVATED_ENERGY: "whose effect activated {} energy this turn",
    Zone.ACTIVATED_MEMBERS: "whose effect activated {} members this turn",
    Zone.CAME_FROM_HAND: "that entered from the hand",
    Zone.CAME_FROM_WAITING_ROOM: "that entered from the waiting room",
    Zone.WAITED: "waited",
    Zone.ENTERED: "that entered this turn",
    Zone.MOVED: "that moved area this turn",
    Zone.BATON_TOUCHED: "that entered by baton touch this turn",
}
_THOSE = {
    t.Role.LATEST: "those cards",
    t.Role.PILE: "those cards",
    t.Role.MEMBER: "that member",
    t.Role.REST: "the rest",
    t.Role.PUT: "the cards put there",
    t.Role.EVENT: "the cards concerned",
    t.Role.PARTNERS: "the baton touch partners",
}
_TESTS = {
    Compare.LESS: "less than",
    Compare.EQUAL: "exactly",
    Compare.AT_MOST: "at most",
    Compare.MORE: "more than",
    Compare.AT_LEAST: "at least",
    Compare.DIFFERENT: "other than",
    Compare.ALWAYS: "anything beside",
}
_STATS = {
    Stat.NEED: "required hearts",
    Stat.BLADE_HEART: "coloured or ALL blade hearts",
    Stat.TOTAL_SCORE: "total Live score",
    Stat.ENERGY_UNDER: "energy underneath",
}
_QUANTITIES = {
    Quantity.TURN: "the turn number",
    Quantity.DEBUTS: "the number of {} debuts this turn",
    Quantity.TOTAL_SCORE: "{} total Live score",
}
_FACTS = {
    Quantity.REFRESHED: "{} deck was refreshed this turn",
    Quantity.SUCCEEDED: "{} Live succeeded",
    Quantity.IN_LIVE_PHASE: "it is the live phase",
    Quantity.IN_MAIN_PHASE: "it is {} main phase",
    Quantity.CAUSED_IT: "{} card's effect caused it",
    Quantity.FAILED_LAST_TURN: "{} Live failed last turn",
}
_CALCS = {
    Calc.PLUS: "+",
    Calc.MINUS: "-",
    Calc.TIMES: "×",
    Calc.DIVIDED_BY: "÷",
    Calc.MIN: "but at most",
    Calc.MAX: "but at least",
}
_PLACES = {
    t.Place.HAND: "into the hand",
    t.Place.WAITING_ROOM: "into the waiting room",
    t.Place.DECK_TOP: "on top of the deck, in any order",
    t.Place.DECK_BOTTOM: "under the deck, in any order",
    t.Place.DECK_BOTTOM_SHUFFLED: "under the deck, shuffled",
    t.Place.LIVE_ZONE: "into the Live zone, face up",
    t.Place.UNDER_THIS: "under this member",
    t.Place.SUCCESS: "into the success zone",
}
_INNATE = {
    Stat.NO_BATON_TOUCH: "this member cannot leave by baton touch",
    Stat.DOUBLE_BATON_TOUCH: "this card may baton touch with 2 members",
    Stat.NO_SUCCESS_ZONE: "this card cannot go to the success zone",
}
_FLAGS = {
    Stat.CANNOT_LIVE: "{} cannot perform Lives",
    Stat.STAYS_WAITED: "{} does not activate in the active phase",
    Stat.NO_ACTIVATION: "effects cannot activate the members of {}",
    Stat.NO_SUCCESS_ON_TIE: "{} cannot move a Live to the success zone on a tie",
}
_PLAYERS = {Who.MASTER: "you", Who.OPPONENT: "the opponent", Who.BOTH: "both players"}
_UNTIL = " until the end of the Live"
_EVENTS = {
    Event.LEFT_STAGE: "When this member goes from the stage to the waiting room",
    Event.MOVED: "When this member moves area",
    Event.YELL: "When you yell",
    Event.ANY_DEBUT: "When a member debuts",
    Event.ANY_WAITED: "When a member becomes waited",
    Event.ANY_DISCARDED: "When cards go to a waiting room",
    Event.ANY_RECOVERED: "When cards go from a waiting room to the hand",
    Event.ANY_PLACED_FACE_UP: "When a card is put face up in a Live zone",
    Event.ANY_ENERGY_PLACED: "When an effect adds energy",
    Event.ANY_LIVE_SUCCESS: "When a Live succeeds",
    Event.ANY_MOVED: "When a member moves area",
    Event.WOULD_SUCCEED: "Instead of this card's going to the success zone",
    Event.ANY_LIVE_START: "When a Live starts",
    Event.ANY_LIVE_START_RESOLVED: "When a member's Live start ability resolves",
    Event.ANY_LIVE_SUCCESS_RESOLVED: "When a member's Live success ability resolves",
}


def words(member: Enum) -> str:
    return member.name.lower().replace("_", " ")


def colour_name(colour: int) -> str:
    return "ALL" if colour == Colour.ALL else words(Colour(colour))


def hearts_in_words(hearts: tuple[int, ...] | list[int]) -> str:
    return (
        ", ".join(f"{count} {colour_name(colour)}" for colour, count in enumerate(hearts) if count) or "none"
    )


def describe_card(card: PrintedCard) -> str:
    """Return a card's printed numbers on one line."""
    if card.kind == Kind.MEMBER:
        facts = [
            f"member, cost {card.cost}",
            f"blades: {card.blades}",
            f"hearts: {hearts_in_words(card.hearts)}",
        ]
    else:
        facts = [f"Live, score {card.score}", f"needs: {hearts_in_words(card.hearts)}"]
    icons = [colour_name(card.blade_heart)] * bool(card.blade_heart)
    icons += ["draw"] * card.draw_icons + ["score"] * card.score_icons
    facts += [f"blade heart: {' + '.join(icons) or 'none'}", ", ".join(card.groups + card.units)]
    return "energy" if card.kind == Kind.ENERGY else "; ".join(filter(None, facts))


def read_ability(ability: t.Ability) -> str:
    ability = _as_yours(ability)
    marks = ["/".join(_EVENTS.get(event, words(event).capitalize()) for event in ability.events)]
    marks += [f"{_areas(ability.areas)} only"] * (ability.areas != ALL_AREAS)
    marks += [f"{ability.limit} per turn"] * bool(ability.limit)
    marks += [f"from the {words(ability.zone)}"] if ability.zone and ability.zone != Zone.PLAYER else []
    marks += [f"only if {_condition(ability.only_if)}"] if ability.only_if else []
    cost = f"{'You may ' * ability.optional}{_effects(ability.cost)}: " if ability.cost else ""
    text = (
        (f"if {_condition(ability.provided)}, " if ability.provided else "")
        + cost
        + _effects(ability.effects)
    )
    return f"[{', '.join(marks)}] {text[0].upper()}{text[1:]}."


def _as_yours(tree: Any) -> Any:
    """Say "your" for the actor's zones, unless the ability ever has another player act."""
    if any(isinstance(node, t.As) for node in t.walk(tree)):
        return tree
    return t.rewrite(tree, lambda node: Who.MASTER if node is Who.ACTOR else node)


def _areas(areas: int) -> str:
    return " or ".join(words(area) for area in Area if areas >> area & 1)


def _measure(measure: t.Measure) -> str:
    colour = "" if measure.colour is None else f"{colour_name(measure.colour)} "
    return (
        f"{words(measure.layer)} " * (measure.layer != Layer.CURRENT)
        + colour
        + _STATS.get(measure.stat, words(measure.stat))
    )


def read_cards(cards: t.Cards) -> str:
    head = next((part for part in cards if isinstance(part, t.This | t.Those)), None)
    if head:
        noun = (
            "this card"
            if isinstance(head, t.This)
            else _THOSE.get(head.role, f"the {words(head.role)} cards")
        )
        rest = [_filter(part) for part in cards if part != head]
        return noun + f" ({', '.join(rest)})" * bool(rest)
    kinds = [part for part in cards if part in (t.LIVE_CARD, t.MEMBER_CARD, t.OnStage())]
    noun = "Lives" if t.LIVE_CARD in kinds else "members" if kinds else "cards"
    tags = "".join(f"{part.tag} " for part in cards if isinstance(part, t.Tagged))
    return " ".join(
        [tags + noun, *(_filter(p) for p in cards if p not in kinds and not isinstance(p, t.Tagged))]
    )


def _filters(cards: t.Cards) -> str:
    return " and ".join(map(_filter, cards))


def _filter(part: t.Filter) -> str:
    match part:
        case t.In(who, Zone.MEMBERS | Zone.LIVES as kind) if who != Who.BOTH:
            return f"{_WHOSE[who]} {words(kind)}"
        case t.OnStage() | t.In(_, Zone.MEMBERS):
            return "members"
        case t.In(_, Zone.LIVES):
            return "Lives"
        case t.In(who, zone):
            return _ZONES.get(zone, f"in {{}} {words(zone)}").format(_WHOSE[who])
        case t.InArea(areas):
            return f"in the {_areas(areas)} area"
        case t.This() | t.Those():
            return read_cards((part,))
        case t.Tagged(tag):
            return f"of {tag}"
        case t.Named(name, exactly):
            return f"named {'exactly ' * exactly}“{name}”"
        case t.Has(t.Measure(Stat.BLADE_HEART), Compare.EQUAL, int(colour)):
            return f"with blade heart {colour_name(colour)}"
        case t.Has(measure, test, value):
            return f"with {_measure(measure)} {_TESTS[test]} {_number(value)}"
        case t.Shares(Trait.NAME_PART, cards):
            return f"whose name contains that of {read_cards(cards)}"
        case t.Shares(Trait.OTHER_GROUP, cards):
            return f"with a group that is not among those of {read_cards(cards)}"
        case t.HasAbility(events):
            return f"with {'a ' + ' or '.join(map(words, events)) if events else 'any'} ability"
        case t.Alike(trait, count):
            return f"of which {count} share a {words(trait)}"
        case t.Shares(trait, cards):
            return f"that share a {words(trait)} with {read_cards(cards)}"
        case t.AnyOf(options):
            return f"({' or '.join(map(_filters, options))})"
        case t.Except(cards):
            return f"not {_filters(cards)}" if len(cards) == 1 else f"not ({_filters(cards)})"
        case t.Under(members) | t.Facing(members):
            return f"{type(part).__name__.lower()} {read_cards(members)}"
        case t.MoversOf(members):
            return f"whose effect moved {read_cards(members)} this turn"
        case t.OfChosenColour(stat):
            return f"with {_measure(t.Measure(stat))} of that colour"
        case t.ChosenKind():
            return "of the chosen kind"
        case t.Different(trait):
            return f"with different {words(trait)}s"
        case t.SumAtMost(measure, limit):
            return f"with total {_measure(measure)} at most {limit}"


def _number(number: t.Number) -> str:
    match number:
        case int():
            return str(number)
        case t.Count(cards):
            return f"the number of {read_cards(cards)}"
        case t.Total(measure, cards):
            return f"the total {_measure(measure)} of {read_cards(cards)}"
        case t.Most(measure, cards) | t.Least(measure, cards):
            return f"the {type(number).__name__.lower()} {_measure(measure)} among {read_cards(cards)}"
        case t.GroupCount(cards):
            return f"the number of groups among {read_cards(cards)}"
        case t.Paid():
            return "that amount"
        case t.ColourCount(stat, colours, cards):
            among = "blade hearts" if stat == Stat.BLADE_HEART else _measure(t.Measure(stat))
            return f"the number of {_colours(colours)} found among the {among} of {read_cards(cards)}"
        case t.Read(who, quantity, colour):
            return _QUANTITIES.get(
                quantity, f"{{}} {(colour_name(colour) + ' ') * bool(colour)}{words(quantity)}"
            ).format(_WHOSE[who])
        case t.Calculate(left, calc, right):
            return f"({_number(left)} {_CALCS.get(calc, words(calc))} {_number(right)})"


def _colours(colours: tuple[Colour, ...]) -> str:
    return "/".join(map(colour_name, colours))


def _condition(condition: t.Condition) -> str:
    match condition:
        case t.Comparison(t.Count(cards), Compare.AT_LEAST, 1):
            return f"there are {read_cards(cards)}"
        case t.Comparison(t.Count(cards), test, int(number)):
            return f"there are {_TESTS[test]} {number} {read_cards(cards)}"
        case t.Comparison(t.Read(who, quantity), Compare.AT_LEAST, 1) if quantity in _FACTS:
            return _FACTS[quantity].format(_WHOSE[who])
        case t.Comparison(t.Read(_, Quantity.EVENT), Compare.EQUAL, int(event)) if event in _EVENTS:
            return f"it was {_EVENTS[Event(event)].lower()}"
        case t.Comparison(t.Read(_, Quantity.ORIGIN), Compare.EQUAL, int(origin)):
            return f"they came from area or zone {origin}"
        case t.Comparison(left, test, right):
            return f"{_number(left)} is {_TESTS[test]} {_number(right)}"
        case t.Every(cards, are):
            return f"{read_cards(cards)} are all {_filters(are)}"
        case t.FirstCopy():
            return "no other copy is applying this"
        case t.Did():
            return "that was done"
        case t.And(conditions):
            return " and ".join(map(_condition, conditions))
        case t.Or(conditions):
            return f"({' or '.join(map(_condition, conditions))})"
        case t.Not(inner):
            return f"it is not so that {_condition(inner)}"


def _pick(pick: t.Pick) -> str:
    match pick.cards:
        case (t.In(who, Zone.PLAYER),):
            return _PLAYERS.get(who, "that player")
    if pick.count is None:
        return "any number of " * pick.up_to + read_cards(pick.cards)
    return f"{'up to ' * pick.up_to}{_number(pick.count)} of {read_cards(pick.cards)}"


def _amount(amount: t.Amount) -> str:
    chosen = amount.stat == Stat.HEARTS and amount.colour is None
    what = _measure(t.Measure(amount.stat, amount.colour)) + " of that colour" * chosen
    if not isinstance(amount.value, int):
        return f"{what} equal to {_number(amount.value)}"
    return f"{_number(amount.value)} {what}"


def _change(change: t.Change) -> str:
    target, amounts = _pick(change.pick), [_amount(each) for each in change.amounts if each.value != 0]
    flags = [_FLAGS[each.stat].format(target) for each in change.amounts if each.stat in _FLAGS]
    text = flags[0] if flags else f"set {target} to " if change.sets else f"give {target} "
    return text + (", ".join(amounts) or "0") * (not flags) + _UNTIL * change.for_turn


def _effects(effects: t.Effects) -> str:
    return "; ".join(map(_effect, effects)) or "do nothing"


def _block(effects: t.Effects) -> str:
    return f"({_effects(effects)})" if len(effects) > 1 else _effects(effects)


def _effect(effect: t.Effect) -> str:
    match effect:
        case t.Draw(count):
            return f"draw {_number(count)}"
        case t.Mill(who, count):
            return f"put the top {_number(count)} of {_WHOSE[who]} deck into the waiting room"
        case t.Look(who, count) | t.RevealTop(who, count):
            verb = "look at" if isinstance(effect, t.Look) else "reveal"
            return f"{verb} the top {_number(count)} of {_WHOSE[who]} deck"
        case t.RevealUntil(cards):
            return f"reveal cards from the deck until one is among {read_cards(cards)}"
        case t.Choose(pick) | t.Reveal(pick):
            return f"{type(effect).__name__.lower()} {_pick(pick)}"
        case t.RevealBlind(cards, count):
            return f"reveal {count} of {read_cards(cards)} at random"
        case t.Move(pick, to, reveal, under):
            place = f"under the top {under} of the deck" if under else _PLACES[to]
            return f"{'reveal and ' * reveal}put {_pick(pick)} {place}"
        case t.Orient(pick, waited):
            return f"{'wait' if waited else 'activate'} {_pick(pick)}"
        case t.Debut(pick, empty_area, waited, replaced):
            where = f" where {read_cards(replaced)} stood" if replaced else " in an empty area" * empty_area
            return f"debut {_pick(pick)}{where}{', waited' * waited}"
        case t.Reposition(pick, to, areas, facing):
            where = (
                f"an area with {read_cards(to)}"
                if to
                else f"the area facing {read_cards(facing)}"
                if facing
                else "another area"
            )
            return f"move {_pick(pick)} to {where}" + f" ({_areas(areas)})" * (areas != ALL_AREAS)
        case t.Grant(pick, ability, for_turn):
            return f"give {_pick(pick)} the ability “{read_ability(ability)}”{_UNTIL * for_turn}"
        case t.Negate(pick, event, for_turn):
            return f"negate the {words(event)} abilities of {_pick(pick)}{_UNTIL * for_turn}"
        case t.Invoke(cards, event):
            return f"play one {words(event)} ability of {read_cards(cards)}"
        case t.Yell(count):
            return "yell again" if count is None else f"yell {_number(count)} more"
        case t.ChooseNumber():
            return "choose a number"
        case t.CopyAbilities(pick, cards, event, for_turn):
            return (
                f"give {_pick(pick)} the {words(event)} abilities of {read_cards(cards)}{_UNTIL * for_turn}"
            )
        case t.LoseSurplus():
            return "lose all surplus hearts"
        case t.ChoosePlayer():
            return "choose a player"
        case t.Repeat(effects, times):
            return f"{_block(effects)}, and repeat that up to {times} times"
        case t.Rearrange(None):
            return "rearrange the members freely"
        case t.Rearrange(int(formation)):
            moves = (f"{words(Area(a))} to {words(Area(b))}" for a, b in enumerate(FORMATIONS[formation]))
            return f"move the members {', '.join(moves)}"
        case t.Change():
            return _change(effect)
        case t.RecolourHearts(pick, colour):
            name = "that colour" if colour is None else colour_name(colour)
            return f"make the original hearts of {_pick(pick)} {name} until the end of the Live"
        case t.RecolourYell(colours, to):
            return f"make the {_colours(colours)} blade hearts of your yell {colour_name(to)} for this Live"
        case t.Pay(count, up_to) | t.ActivateEnergy(count, up_to):
            return f"{'pay' if isinstance(effect, t.Pay) else 'activate'} {'up to ' * up_to}{_number(count)} energy"
        case t.ReturnEnergy(count):
            return f"return {count} energy to the energy deck"
        case t.UntuckEnergy(pick):
            return f"return any of the energy under {_pick(pick)} to the energy deck"
        case t.AddEnergy(count, waited):
            return f"add {_number(count)} energy from the energy deck, {'waited' if waited else 'active'}"
        case t.TuckEnergy(count, under):
            return f"put {count} energy under {read_cards(under)}"
        case t.ChooseColour(colours):
            return f"choose a colour of {_colours(colours)}"
        case t.ChooseKind(kinds):
            return f"choose either {' or '.join(map(read_cards, kinds))}"
        case t.Modes(modes, several_if, chooser):
            several = f" (one or more if {_condition(several_if)})" if several_if else ""
            return f"{'the opponent has to ' * (chooser == Who.OPPONENT)}choose one{several}: " + " ".join(
                f"<{n}> {_block(m)}" for n, m in enumerate(modes, 1)
            )
        case t.If(condition, then, otherwise):
            return f"if {_condition(condition)}, {_block(then)}" + f", else {_block(otherwise)}" * bool(
                otherwise
            )
        case t.May(effects):
            return f"optionally {_block(effects)}"
        case t.As(who, effects):
            return f"{'each player' if who == Who.BOTH else 'the opponent'} has to {_block(effects)}"
        case t.Innate(stat, except_for):
            return _INNATE.get(stat, f"this card has {words(stat)}") + f", except with {except_for}" * bool(
                except_for
            )
        case t.CountsAs(units):
            return f"this card counts as {', '.join(units)} in every zone"
    raise AssertionError(effect)
