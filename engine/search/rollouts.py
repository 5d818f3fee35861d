"""The searches that need no network: flat Monte Carlo, flat UCB, UCT, RAVE and PPA. Wins count from 0 to 1."""

import math
from typing import Any

import numpy as np

from penlight.engine.games.contract import Game, Status, apply, play_out, position_key, value_for
from penlight.engine.jit import Array, Record, copy_record, extended, inner, kernel
from penlight.engine.rng import mix, random_below
from penlight.engine.search.moves import (
    MOVE,
    TABLE_SIZE,
    adapt,
    draw_move,
    find_move,
    forget_moves,
    note_choice,
    total_odds,
)
from penlight.engine.search.policies import build_policy, choose_action
from penlight.engine.search.searcher import edges_needed
from penlight.engine.search.tree import (
    EDGE,
    NODE,
    NONE,
    ROOT,
    TREE,
    Method,
    add_leaf,
    back_up,
    begin_search,
    decision_key,
    decision_record,
    edges_of,
    find_child,
    mean_value,
    new_plan,
    sample_world,
)

_RAVE_BIAS = 0.0001
_BUCKETS = 1 << 14
_PPA_SEARCHES, _PPA_NODES = 40, 1 << 16
"""PPA's tree has room for that many searches, within that many nodes. When it is full it starts afresh."""
_FOR_EVER = 1 << 62

_EDGE = extended(EDGE, amaf_visits="i4", amaf_wins="f4")  # All moves as first.
_NODE = extended(NODE, step="i8")  # When a simulation last came by.
_TREE = extended(TREE, step="i8", first_step="i8", pending="i4", buckets=("i4", _BUCKETS))

Memory = tuple[Record, Array, Array, Array]
"""A tree, its nodes, its edges and its table of moves."""


@inner
def _score(edge: Record, plan: Record, log_visits: float) -> float:
    wins = (1 + mean_value(edge)) / 2 if edge.visits else 0.0
    if plan.method == Method.FLAT_UCB or plan.method == Method.PPA:
        return wins + plan.uct_weight * math.sqrt(log_visits / edge.visits) if edge.visits else math.inf
    score = wins + plan.uct_weight * math.sqrt(log_visits / (edge.visits + 1))
    if plan.method == Method.RAVE and edge.amaf_visits:
        beta = edge.amaf_visits / (
            edge.amaf_visits + edge.visits + 4 * _RAVE_BIAS**2 * edge.visits * edge.amaf_visits
        )
        return (1 - beta) * score + beta * edge.amaf_wins / edge.amaf_visits
    return score


@inner
def _select(tree: Record, node: Record, edges: Array, plan: Record) -> int:
    if plan.method == Method.FLAT:
        return node.first_edge + node.visits % node.edge_count
    visits = node.visits + 0
    if plan.method == Method.UCT or plan.method == Method.RAVE:
        visits += 2  # The visit that made the node, and this one. Untried moves then never score 0.
    log_visits, end = math.log(max(1, visits)), node.first_edge + node.edge_count
    best = index = node.first_edge + random_below(tree, node.edge_count)  # Ties fall at random.
    best_score = -1.0
    for _ in range(node.edge_count if node.visits else 0):
        score = _score(edges[index], plan, log_visits)
        if score > best_score:
            best, best_score = index, score
        index = index + 1 if index + 1 < end else node.first_edge + 0
    return best


@inner
def _add_node(tree: Record, nodes: Array, edges: Array, plan: Record, world: Record, key: int) -> None:
    add_leaf(tree, nodes, edges, world, key)
    if tree.leaf != NONE:
        node = nodes[tree.leaf]
        node.step = tree.step
        if plan.method == Method.PPA:
            node.sibling, tree.buckets[key % _BUCKETS] = tree.buckets[key % _BUCKETS], tree.leaf
        elif plan.method == Method.RAVE:
            for index in edges_of(node):
                edges[index].amaf_visits, edges[index].amaf_wins = 0, 0


@inner
def _key(world: Record, rules: Record, plan: Record, view: Record) -> int:
    """PPA knows a node by its position, and the others by their way to it."""
    key = decision_key(world)
    return mix(key, position_key(world, rules, view)) if plan.method == Method.PPA else key


@inner
def _make_move(tree: Record, moves: Array, plan: Record, world: Record, rules: Record, action: int) -> None:
    """Make `action`, or with NONE a move of the playout."""
    if plan.method == Method.PPA:
        total = total_odds(moves, world)
        action = draw_move(moves, world, total) if action == NONE else action
        note_choice(tree, moves, world, action, total)
    elif plan.method == Method.RAVE:
        action = world.actions[random_below(world, world.action_count)] + 0 if action == NONE else action
        moves[find_move(moves, world.to_act, action)].step = tree.step
    tree.step += 1
    apply(world, rules, action)


@inner
def _descend(state: Record, rules: Record, memory: Memory, plan: Record, world: Record, view: Record) -> None:
    tree, nodes, edges, moves = memory
    node, edge = ROOT, _select(tree, nodes[ROOT], edges, plan)
    sample_world(state, rules, tree, plan, edges[edge], world)
    while True:
        tree.leaf, tree.leaf_parent, tree.leaf_edge, nodes[node].step = NONE, node, edge, tree.step
        _make_move(tree, moves, plan, world, rules, edges[edge].action)
        if world.status != Status.ONGOING or plan.method == Method.FLAT or plan.method == Method.FLAT_UCB:
            return
        # Most of UCT's leaves are never seen again, so it makes a node only when it comes back to one.
        if plan.method == Method.UCT and edges[edge].visits == 0:
            return
        key = _key(world, rules, plan, view)
        child = find_child(
            nodes, tree.buckets[key % _BUCKETS] if plan.method == Method.PPA else edges[edge].child, key
        )
        if child == NONE:
            _add_node(tree, nodes, edges, plan, world, key)
            if plan.method != Method.UCT or tree.leaf == NONE:
                return
            child = tree.leaf + 0
        elif nodes[child].step >= tree.first_step:  # A position met twice ends the descent.
            return
        nodes[child].parent, nodes[child].parent_edge = node, edge
        node, edge = child, _select(tree, nodes[child], edges, plan)


@inner
def _count_all_moves_as_first(memory: Memory, status: int) -> None:
    tree, nodes, edges, moves = memory
    index = tree.leaf_parent if tree.leaf == NONE else tree.leaf
    while index != NONE:
        node = nodes[index]
        for number in edges_of(node):
            edge = edges[number]
            if moves[find_move(moves, node.player, edge.action)].step >= node.step:
                edge.amaf_visits += 1
                edge.amaf_wins += (1 + value_for(status, node.player)) / 2
        index = node.parent


@inner
def _simulate(
    state: Record, rules: Record, memory: Memory, plan: Record, world: Record, view: Record
) -> None:
    tree, nodes, edges, moves = memory
    tree.step += 1
    tree.first_step, tree.pending = tree.step, NONE
    _descend(state, rules, memory, plan, world, view)
    if plan.method == Method.RAVE or plan.method == Method.PPA:
        while world.status == Status.ONGOING:
            _make_move(tree, moves, plan, world, rules, NONE)
    else:
        play_out(world, rules)
    back_up(tree, nodes, edges, value_for(world.status, 0), 0, 1.0)
    if plan.method == Method.RAVE:
        _count_all_moves_as_first(memory, world.status)
    elif plan.method == Method.PPA:
        adapt(tree, moves, world.status - Status.WON_BY_0, plan.alpha)


@inner
def _set_root(state: Record, rules: Record, memory: Memory, plan: Record, view: Record) -> None:
    """Start a tree. PPA keeps its own, and moves the node of this position to the root's place."""
    tree, nodes, edges, moves = memory
    room = min(len(nodes) - tree.node_count, (len(edges) - tree.edge_count) * len(nodes) // len(edges))
    if plan.method != Method.PPA or tree.node_count == 0 or room <= plan.sims + len(state.actions):
        tree.node_count, tree.edge_count = ROOT + 1, 0
        for bucket in range(_BUCKETS if plan.method == Method.PPA else 0):
            tree.buckets[bucket] = NONE
    if plan.method == Method.RAVE:
        forget_moves(moves)
    key = _key(state, rules, plan, view)
    tree.leaf = find_child(nodes, tree.buckets[key % _BUCKETS], key) if plan.method == Method.PPA else NONE
    if tree.leaf == NONE:
        _add_node(tree, nodes, edges, plan, state, key)
    root = nodes[ROOT]
    copy_record(root, nodes[tree.leaf])
    root.parent, root.visits, root.value, nodes[tree.leaf].step = NONE, 0, 0, _FOR_EVER
    for index in edges_of(root):
        root.visits += edges[index].visits


@inner
def _budget(plan: Record, actions: int) -> int:
    """The flat searches try every action, however few playouts they have."""
    if plan.method == Method.FLAT:
        return max(1, plan.sims // actions) * actions
    return max(plan.sims, actions) if plan.method == Method.FLAT_UCB else plan.sims


@kernel
def search_by_playouts(
    index: int,
    states: Array,
    rules: Array,
    games: Array,
    seeds: Array,
    memories: tuple[Array, Array, Array, Array],
    plans: Array,
    scratch: tuple[Array, Array],
    decisions: Array,
) -> None:
    """Games that are searched one after another may share one memory and one scratch space."""
    state, plan, decision = states[games[index]], plans[0], decisions[index]
    own, spare = games[index] % len(memories[0]), index % len(scratch[0])
    world, view = scratch[0][spare], scratch[1][spare]
    memory = tree, nodes, edges, _ = memories[0][own], memories[1][own], memories[2][own], memories[3][own]
    begin_search(tree, seeds[index], state.turn)
    _set_root(state, rules[0], memory, plan, view)
    for _simulation in range(_budget(plan, state.action_count)):
        _simulate(state, rules[0], memory, plan, world, view)
    build_policy(nodes[ROOT], edges, plan, decision)
    decision.action, decision.sims = choose_action(tree, nodes[ROOT], edges, plan), tree.sims_done


def memory_shapes(game: Game, settings: dict[str, Any]) -> list[tuple[tuple[int, ...], np.dtype]]:
    """Return the shape and type of each part of one `Memory`."""
    nodes = settings["sims"] + game.max_actions + 2
    if settings["method"] == Method.PPA:
        nodes = max(nodes, min(_PPA_SEARCHES * settings["sims"], _PPA_NODES))
    return [((), _TREE), ((nodes,), _NODE), ((edges_needed(game, nodes),), _EDGE), ((TABLE_SIZE,), MOVE)]


class RolloutSearcher:
    """Searches games one after another. PPA remembers each of them from move to move."""

    def __init__(self, game: Game, settings: dict[str, Any], capacity: int) -> None:
        trees = capacity if settings["method"] == Method.PPA else 1
        self._memories = tuple(
            np.zeros((trees, *shape), kind) for shape, kind in memory_shapes(game, settings)
        )
        self._rules, self._decisions = game.rules, np.zeros(capacity, decision_record(game.max_actions))
        self._work = self._memories, new_plan(settings), (np.zeros(1, game.state), np.zeros(1, game.view))

    def decide(self, states: np.ndarray, games: np.ndarray, seeds: np.ndarray) -> np.ndarray:
        for index in range(len(games)):  # One at a time, so that Ctrl-C is heard.
            rest = slice(index, None)
            search_by_playouts(
                1, states, self._rules, games[rest], seeds[rest], *self._work, self._decisions[rest]
            )
        return self._decisions[: len(games)]
