"""The current numbers of cards and players: printed values under continuous effects (9.9)."""

from penlight.engine.bits import has, pop
from penlight.engine.cards.bytecode import COLOURS, SIGNED_STATS, Layer, Stat, Zone
from penlight.engine.games.loveca.state import MAX_MODIFIERS, card_of, has_room
from penlight.engine.jit import Record, copy_record, inner


@inner
def _layered(pool: Record, player: Record, slot: int, stat: int, original: bool) -> int:
    """Set first, then add, whichever came first (9.9.1.4, 9.9.1.5). Original values leave out the adding."""
    base, bonus = card_of(pool, player, slot).stats[stat] + 0, 0
    for index in range(player.modifier_count):
        modifier = player.modifiers[index]
        if modifier.slot == slot and modifier.stat == stat:
            if modifier.sets:
                base = modifier.amount
            elif not original:
                bonus += modifier.amount
    return base + bonus if has(SIGNED_STATS, stat) else max(0, base + bonus)


@inner
def stat_of(pool: Record, player: Record, slot: int, stat: int) -> int:
    if has(player.zones[Zone.MODIFIED], slot):
        return _layered(pool, player, slot, stat, False)
    return card_of(pool, player, slot).stats[stat]


@inner
def total_of(pool: Record, player: Record, cards: int, stat: int) -> int:
    total = 0
    while cards:
        slot, cards = pop(cards)
        total += stat_of(pool, player, slot, stat)
    return total


@inner
def blade_heart_of(pool: Record, player: Record, slot: int) -> int:
    """Return the colour of a card's blade heart, or 0. Recolourings of the yell apply oldest first."""
    colour = card_of(pool, player, slot).stats[Stat.BLADE_HEART] + 0
    if player.zones[Zone.MODIFIED] & player.zones[Zone.PLAYER] and has(player.zones[Zone.YELL], slot):
        for index in range(player.modifier_count):
            modifier = player.modifiers[index]
            if modifier.stat == Stat.RECOLOUR_YELL and has(modifier.amount // COLOURS, colour):
                colour = modifier.amount % COLOURS
    return colour


@inner
def measure(pool: Record, player: Record, slot: int, stat: int, span: int, layer: int) -> int:
    """Add up `span` neighbouring stats of one card, such as its hearts of all colours."""
    if stat == Stat.BLADE_HEART:
        return blade_heart_of(pool, player, slot)
    if stat == Stat.LAST_COST:
        return (
            stat_of(pool, player, slot, Stat.COST)
            if has(player.zones[Zone.STAGE], slot)
            else player.last_cost[slot]
        )
    current = original = 0
    for part in range(stat, stat + span):
        current += stat_of(pool, player, slot, part)
        original += 0 if layer == Layer.CURRENT else _layered(pool, player, slot, part, True)
    return original if layer == Layer.ORIGINAL else current - original


@inner
def ability_count(pool: Record, player: Record, slot: int) -> int:
    """Count a card's abilities: the printed ones, and then those that it has gained."""
    total = card_of(pool, player, slot).ability_count + 0
    for index in range(player.modifier_count if has(player.gained, slot) else 0):
        total += player.modifiers[index].slot == slot and player.modifiers[index].stat == Stat.GAINED_ABILITY
    return total


@inner
def ability_index(pool: Record, player: Record, slot: int, ordinal: int) -> int:
    """Find a card's nth ability in the pool."""
    card = card_of(pool, player, slot)
    skip = ordinal - card.ability_count
    for index in range(player.modifier_count if skip >= 0 else 0):
        modifier = player.modifiers[index]
        if modifier.slot == slot and modifier.stat == Stat.GAINED_ABILITY:
            if skip == 0:
                return modifier.amount
            skip -= 1
    return card.first_ability + ordinal


@inner
def modify(s: Record, player: Record, slot: int, stat: int, amount: int, sets: bool, expiry: int) -> None:
    """Add to a stat, or set it. Like additions merge, which keeps the list short."""
    for index in range(0 if sets else player.modifier_count):
        modifier = player.modifiers[index]
        if (
            modifier.slot == slot
            and modifier.stat == stat
            and modifier.expiry == expiry
            and not modifier.sets
        ):
            modifier.amount += amount
            return
    if has_room(s, player.modifier_count, MAX_MODIFIERS):
        modifier = player.modifiers[player.modifier_count]
        modifier.slot, modifier.stat, modifier.amount = slot, stat, amount
        modifier.sets, modifier.expiry = sets, expiry
        player.modifier_count += 1
        player.zones[Zone.MODIFIED] |= 1 << slot
        player.gained |= (stat == Stat.GAINED_ABILITY) << slot


@inner
def drop_modifiers(player: Record, cards: int, expiries: int) -> None:
    """End all effects on `cards`, and all whose expiry is in the set `expiries`."""
    kept = modified = player.gained = 0
    for index in range(player.modifier_count):
        modifier = player.modifiers[index]
        if not (has(cards, modifier.slot) or has(expiries, modifier.expiry)):
            modified |= 1 << modifier.slot
            player.gained |= (modifier.stat == Stat.GAINED_ABILITY) << modifier.slot
            copy_record(player.modifiers[kept], modifier)
            kept += 1
    player.modifier_count = kept
    player.zones[Zone.MODIFIED] = modified
