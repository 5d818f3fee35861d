"""Many searches in lock step. Each call takes every tree to its next leaf that needs the network."""

from penlight.engine.clock import Part, lap
from penlight.engine.games.contract import Status, apply, estimate, observe, value_for
from penlight.engine.jit import Array, Record, copy_record, entry, inner, kernel
from penlight.engine.nets.inputs import write_inputs
from penlight.engine.search.policies import add_root_noise, build_policy, choose_action, select, set_priors
from penlight.engine.search.tree import (
    NONE,
    ROOT,
    add_leaf,
    back_up,
    begin_search,
    decision_key,
    find_child,
    sample_world,
)


@inner
def _descend(
    state: Record,
    rules: Record,
    tree: Record,
    nodes: Array,
    edges: Array,
    plan: Record,
    world: Record,
    clock: Record,
) -> None:
    """Play down the tree in a freshly sampled `world`, which is left at the leaf."""
    node, edge = ROOT, select(tree, nodes[ROOT], edges, plan)
    lap(clock, Part.SEARCH, 1)
    sample_world(state, rules, tree, plan, edges[edge], world)
    lap(clock, Part.RESAMPLING, 1)
    while True:
        tree.leaf_parent, tree.leaf_edge = node, edge
        apply(world, rules, edges[edge].action)
        lap(clock, Part.GAME_STEPS, 1)
        if world.status != Status.ONGOING:
            return
        if plan.own_view_only and world.to_act != state.to_act:
            # The opponent's view lacks the searcher's hidden cards, so its value would not tell good ones from bad.
            tree.leaf, tree.leaf_player = NONE, state.to_act
            return
        key = decision_key(world)
        node = find_child(nodes, edges[edge].child, key)
        if node == NONE:
            add_leaf(tree, nodes, edges, world, key)
            return
        edge = select(tree, nodes[node], edges, plan)
        lap(clock, Part.SEARCH, 0)


@inner
def finish_simulation(
    tree: Record, nodes: Array, edges: Array, plan: Record, value: float, clock: Record
) -> None:
    if tree.leaf != NONE:
        nodes[tree.leaf].value = value
    back_up(tree, nodes, edges, plan.discount * value, tree.leaf_player, plan.discount)
    lap(clock, Part.SEARCH, 0)
    if tree.leaf == ROOT:
        add_root_noise(tree, nodes[ROOT], edges, plan)
        lap(clock, Part.NOISE, 1)


@inner
def search_until_network(
    state: Record,
    rules: Record,
    tree: Record,
    nodes: Array,
    edges: Array,
    plan: Record,
    world: Record,
    clock: Record,
) -> bool:
    """Simulate until the budget is spent, or a leaf, left in `world`, has to wait for the network."""
    while tree.node_count == 0 or tree.sims_done < plan.sims:
        if tree.node_count == 0:
            copy_record(world, state)  # The root is only looked at through its player's eyes.
            add_leaf(tree, nodes, edges, world, 0)
        else:
            _descend(state, rules, tree, nodes, edges, plan, world, clock)
        if world.status != Status.ONGOING:
            back_up(tree, nodes, edges, value_for(world.status, 0), 0, plan.discount)
        else:
            guess = estimate(world, rules) if plan.neural_weight < 1 else 0.0
            tree.leaf_estimate = guess if world.to_act == tree.leaf_player else -guess
            if plan.uses_network:
                return True
            finish_simulation(tree, nodes, edges, plan, tree.leaf_estimate, clock)
    return False


@inner
def take_answer(
    tree: Record, nodes: Array, edges: Array, plan: Record, values: Array, logits: Array, clock: Record
) -> None:
    """Finish the simulation whose leaf the network has rated."""
    if tree.leaf != NONE:
        leaf = nodes[tree.leaf]
        for offset in range(leaf.edge_count):
            edges[leaf.first_edge + offset].logit = logits[tree.first_logit + offset]
        set_priors(leaf, edges)
    value = tree.leaf_estimate + plan.neural_weight * (values[tree.row] - tree.leaf_estimate)
    finish_simulation(tree, nodes, edges, plan, value, clock)
    tree.row = NONE


@kernel
def plant(index: int, trees: Array, seeds: Array, turns: Array) -> None:
    begin_search(trees[index], seeds[index], turns[index])
    trees[index].node_count = trees[index].edge_count = 0


@entry
def grow(
    states: Array,
    rules: Array,
    games: Array,
    forest: tuple[Array, Array, Array],
    plans: Array,
    scratch: tuple[Array, Array, Array],
    inputs: tuple[Array, ...],
    values: Array,
    logits: Array,
) -> tuple[int, int]:
    """Take in the network's last answers, search on, and return how many leaves and actions it must rate."""
    trees, all_nodes, all_edges = forest
    plan, world, view, clock = plans[0], scratch[0][0], scratch[1][0], scratch[2][0]
    lap(clock, Part.NETWORK if len(values) else Part.OTHER, len(values))
    rows = actions = 0
    for index in range(len(games)):
        tree, nodes, edges = trees[index], all_nodes[index], all_edges[index]
        if tree.row != NONE:
            take_answer(tree, nodes, edges, plan, values, logits, clock)
        if search_until_network(states[games[index]], rules[0], tree, nodes, edges, plan, world, clock):
            lap(clock, Part.SEARCH, 0)
            observe(world, rules[0], tree.leaf_player, view)
            write_inputs(view, inputs, rows, actions)
            tree.row, tree.first_logit = rows, actions
            rows, actions = rows + 1, actions + view.action_count
            lap(clock, Part.STATE_ENCODING, 1)
    return rows, actions


@kernel
def harvest(
    index: int, forest: tuple[Array, Array, Array], plans: Array, clocks: Array, decisions: Array
) -> None:
    tree, root, edges, decision = forest[0][index], forest[1][index, ROOT], forest[2][index], decisions[index]
    decision.sims = tree.sims_done
    build_policy(root, edges, plans[0], decision)
    lap(clocks[0], Part.POLICY_BUILDING, 1)
    decision.action = choose_action(tree, root, edges, plans[0])
    lap(clocks[0], Part.ACTION_CHOICE, 1)
