"""A game given as an explicit tree, in which any player may move any number of times in a row."""

import numpy as np

from penlight.engine.games import contract
from penlight.engine.games.contract import Game, Status
from penlight.engine.jit import clear_record, implements, inner, record

WIDTH = 16
STATE = record(
    rng="i8",
    node="i8",
    status="i8",
    to_act="i8",
    first="i8",
    turn="i8",
    automatic_steps="i8",
    action_count="i8",
    actions=("i8", WIDTH),
)
RULES = record(player=("i8", 256), status=("i8", 256), count=("i8", 256), children=("i8", (256, WIDTH)))
ONE_BYTE = record(unused="i1")


@inner
def go_to(s, rules, node):
    s.node, s.to_act, s.status, s.action_count = (
        node,
        rules.player[node],
        rules.status[node],
        rules.count[node],
    )
    for action in range(s.action_count):
        s.actions[action] = action


@implements(contract.reset, STATE)
def reset(s, rules, setup, seed):
    clear_record(s)
    go_to(s, rules, 0)


@implements(contract.apply, STATE)
def apply(s, rules, action):
    go_to(s, rules, rules.children[s.node, action])


@implements(contract.resample, STATE)
def resample(s, rules, player, seed):
    s.rng = seed


@implements(contract.observe, STATE)
def observe(s, rules, player, view):
    view.item_count, view.action_count = 0, s.action_count


@implements(contract.estimate, STATE)
def estimate(s, rules):
    return 0.0


class TreeGame(Game):
    """A tree is a winner (0 or 1), None for a draw, or (player to act, [subtrees])."""

    name, state, setups, encoding = "tree", STATE, 1, None
    view = contract.view_record(ONE_BYTE, ONE_BYTE, 8, WIDTH)

    def __init__(self, tree):
        self.rules = np.zeros(1, RULES)
        trees, rules = [tree], self.rules[0]
        for node, each in enumerate(trees):
            if isinstance(each, tuple):
                rules["player"][node], rules["count"][node] = each[0], len(each[1])
                rules["children"][node, : len(each[1])] = range(len(trees), len(trees) + len(each[1]))
                trees += each[1]
            else:
                rules["status"][node] = Status.DRAWN if each is None else Status.WON_BY_0 + each

    def describe_action(self, state, action):
        return str(action)

    def describe_position(self, state, player):
        return f"node {state['node']}"


def minimax(tree, player):
    if not isinstance(tree, tuple):
        return 0 if tree is None else 1 if tree == player else -1
    return (max if tree[0] == player else min)(minimax(subtree, player) for subtree in tree[1])
