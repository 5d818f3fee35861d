"""The search tree.

One tree serves all sampled worlds. An action can lead to different decisions in different worlds, so an
edge has a child for each decision met so far, told apart by who acts and what they may do. A node's
actions are therefore legal in every world that reaches it.
"""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from penlight.engine.games.contract import plausibility, resample
from penlight.engine.jit import Array, Record, copy_record, inner, record
from penlight.engine.rng import mix, random_unit

ROOT = 0
NONE = -1
_KEY_FACTOR = 0x2545F4914F6CDD1D


class Method(IntEnum):
    PUCT = 0
    GUMBEL = 1
    FLAT = 2
    FLAT_UCB = 3
    UCT = 4
    RAVE = 5
    PPA = 6


PLAN = record(
    method="i8",
    sims="i8",
    worlds="i8",
    redraws="i8",
    considered="i8",
    uct_weight="f8",
    c_init="f8",
    c_base="f8",
    c_visit="f8",
    c_scale="f8",
    least_spread="f8",
    dirichlet_alpha="f8",
    dirichlet_fraction="f8",
    gumbel_noise="f8",
    temperature="f8",
    temperature_decay="f8",
    temperature_turns="i8",
    discount="f8",
    alpha="f8",
    neural_weight="f8",
    uses_network="?",
    own_view_only="?",
)
"""The settings of a search, as jitted code reads them."""

EDGE = record(
    action="i4",
    child="i4",
    visits="i4",
    value_sum="f4",  # For the player who chooses this edge.
    reward="f4",  # Likewise. Only MuZero predicts one.
    logit="f4",
    prior="f4",
    noise="f4",
    weight="f4",  # Scratch, and at the end the policy target.
)
NODE = record(
    key="i8",
    sibling="i4",
    parent="i4",
    parent_edge="i4",
    first_edge="i4",
    edge_count="i4",
    visits="i4",
    value="f4",  # Its first evaluation, for `player`.
    player="i4",
)
TREE = record(
    rng="i8",
    seed="i8",
    node_count="i4",
    edge_count="i4",
    sims_done="i4",
    turn="i4",
    lowest="f4",  # The least and greatest mean value of any edge so far.
    highest="f4",
    # The leaf that the last descent reached.
    leaf="i4",
    leaf_parent="i4",
    leaf_edge="i4",
    leaf_player="i4",
    leaf_estimate="f4",
    row="i4",  # Its place in the network's batch, if it is waiting for one.
    first_logit="i4",
)


def decision_record(max_actions: int) -> np.dtype:
    """Declare an agent's answer. Values are for the player to act; arrays follow the legal actions."""
    each = {
        name: (kind, max_actions) for name, kind in (("policy", "f4"), ("values", "f4"), ("visits", "i4"))
    }
    return record(action="i8", value="f4", sims="i4", **each)


def new_plan(settings: dict[str, Any]) -> np.ndarray:
    plan = np.zeros(1, PLAN)
    for name, value in ({"discount": 1, "temperature_decay": 1} | settings).items():
        plan[name] = value
    return plan


@inner
def begin_search(tree: Record, seed: int, turn: int) -> None:
    tree.seed, tree.rng, tree.turn = mix(seed, 0), mix(seed, 1), turn
    tree.lowest, tree.highest, tree.sims_done = math.inf, -math.inf, 0
    tree.leaf_parent = tree.leaf_edge = tree.row = NONE


@inner
def sample_world(
    state: Record, rules: Record, tree: Record, plan: Record, edge: Record, world: Record
) -> None:
    """The nth visit of every root action meets the same world, so that actions are compared on equal luck."""
    number = edge.visits % plan.worlds if plan.worlds else edge.visits + 0
    for attempt in range(plan.redraws + 1):  # Rejection sampling, which takes the last world whatever it is.
        copy_record(world, state)
        resample(world, rules, state.to_act, mix(tree.seed + attempt, number))
        if attempt == plan.redraws or random_unit(world) < plausibility(world, rules, state.to_act):
            return


@inner
def decision_key(world: Record) -> int:
    key = world.to_act + 1
    for index in range(world.action_count):
        key = key * _KEY_FACTOR + world.actions[index]
    return key


@inner
def find_child(nodes: Array, child: int, key: int) -> int:
    """Look for `key` in `child` and its siblings."""
    while child != NONE and nodes[child].key != key:
        child = nodes[child].sibling
    return child


@inner
def add_leaf(tree: Record, nodes: Array, edges: Array, world: Record, key: int) -> None:
    """Give the leaf a node. In a full tree it gets none, and is only evaluated."""
    tree.leaf, tree.leaf_player = NONE, world.to_act
    if tree.edge_count + world.action_count > len(edges) or tree.node_count == len(nodes):
        return
    tree.leaf = tree.node_count
    node = nodes[tree.leaf]
    node.key, node.player, node.visits = key, world.to_act, 0
    node.parent, node.parent_edge = tree.leaf_parent, tree.leaf_edge
    node.first_edge, node.edge_count = tree.edge_count, world.action_count
    if node.parent != NONE:
        node.sibling, edges[node.parent_edge].child = edges[node.parent_edge].child, tree.leaf
    for index in range(world.action_count):
        edge = edges[node.first_edge + index]
        edge.action, edge.child, edge.visits, edge.value_sum = world.actions[index], NONE, 0, 0
        edge.reward, edge.logit, edge.prior, edge.noise = 0, 0, 1 / world.action_count, 0
    tree.node_count += 1
    tree.edge_count += world.action_count


@inner
def back_up(tree: Record, nodes: Array, edges: Array, value: float, player: int, discount: float) -> None:
    """Add to its path what the last edge gains `player`, beside its reward.

    The sign goes by who chooses, never by depth.
    """
    parent, parent_edge = tree.leaf_parent, tree.leaf_edge
    tree.sims_done += parent != NONE
    while parent != NONE:
        node, edge = nodes[parent], edges[parent_edge]
        node.visits += 1
        edge.visits += 1
        value = edge.reward + (value if node.player == player else -value)
        edge.value_sum += value
        value, player = discount * value, node.player + 0
        tree.lowest, tree.highest = min(tree.lowest, mean_value(edge)), max(tree.highest, mean_value(edge))
        parent, parent_edge = node.parent, node.parent_edge


@inner
def mean_value(edge: Record) -> float:
    return edge.value_sum / edge.visits if edge.visits else 0.0


@inner
def edges_of(node: Record) -> range:
    return range(node.first_edge, node.first_edge + node.edge_count)
