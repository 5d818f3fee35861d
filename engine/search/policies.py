"""How PUCT and Gumbel search pick an edge in the tree, and what every search concludes at the root."""

import math

from penlight.engine.jit import Array, Record, inner
from penlight.engine.rng import random_gamma, random_gumbel
from penlight.engine.search.tree import NONE, Method, edges_of, mean_value

_COLDEST = 1e-4


@inner
def _heaviest(node: Record, edges: Array) -> int:
    best = node.first_edge + 0
    for index in edges_of(node):
        if edges[index].weight > edges[best].weight:
            best = index
    return best


@inner
def _softmax_weights(node: Record, edges: Array) -> None:
    top, total = edges[_heaviest(node, edges)].weight, 0.0
    for index in edges_of(node):
        edges[index].weight = math.exp(edges[index].weight - top)
        total += edges[index].weight
    for index in edges_of(node):
        edges[index].weight /= total


@inner
def set_priors(node: Record, edges: Array) -> None:
    """Derive them from the edges' logits."""
    for index in edges_of(node):
        edges[index].weight = edges[index].logit
    _softmax_weights(node, edges)
    for index in edges_of(node):
        edges[index].prior = edges[index].weight


@inner
def add_root_noise(tree: Record, root: Record, edges: Array, plan: Record) -> None:
    if plan.method == Method.GUMBEL and plan.gumbel_noise > 0:
        for index in edges_of(root):
            edges[index].noise = plan.gumbel_noise * random_gumbel(tree)
    elif plan.method == Method.PUCT and plan.dirichlet_fraction > 0:
        total = 0.0
        for index in edges_of(root):
            edges[index].noise = max(1e-30, random_gamma(tree, plan.dirichlet_alpha))
            total += edges[index].noise
        for index in edges_of(root):
            edges[index].prior += plan.dirichlet_fraction * (edges[index].noise / total - edges[index].prior)


# PUCT, as in MuZero (Schrittwieser et al., 2020).


@inner
def _select_puct(tree: Record, node: Record, edges: Array, plan: Record) -> int:
    c = math.log((node.visits + plan.c_base + 1) / plan.c_base) + plan.c_init
    exploration = c * math.sqrt(max(1, node.visits))
    for index in edges_of(node):
        edge = edges[index]
        value = mean_value(edge)
        if tree.highest > tree.lowest:
            value = min(1.0, max(0.0, (value - tree.lowest) / (tree.highest - tree.lowest)))
        edge.weight = value + exploration * edge.prior / (1 + edge.visits)
    return _heaviest(node, edges)


# Gumbel search (Danihelka et al., 2022).


@inner
def _mixed_value(node: Record, edges: Array) -> float:
    """Estimate the value of an edge not yet visited."""
    mass = weighted = 0.0
    for index in edges_of(node):
        if edges[index].visits:
            mass += edges[index].prior + 1e-12
            weighted += (edges[index].prior + 1e-12) * mean_value(edges[index])
    return (node.value + node.visits * weighted / mass) / (1 + node.visits) if node.visits else node.value


@inner
def completed_value(edge: Record, mixed: float) -> float:
    return mean_value(edge) if edge.visits else mixed


@inner
def _most_visits(node: Record, edges: Array) -> int:
    most = 0
    for index in edges_of(node):
        most = max(most, edges[index].visits)
    return most


@inner
def _improve_logits(node: Record, edges: Array, plan: Record) -> None:
    """Weigh each edge by logit + sigma(completed value), with values scaled to [0, 1] within the node."""
    mixed, lowest, highest = _mixed_value(node, edges), math.inf, -math.inf
    for index in edges_of(node):
        value = completed_value(edges[index], mixed)
        lowest, highest = min(lowest, value), max(highest, value)
    scale = (
        (plan.c_visit + _most_visits(node, edges)) * plan.c_scale / max(highest - lowest, plan.least_spread)
    )
    for index in edges_of(node):
        edges[index].weight = edges[index].logit + scale * (completed_value(edges[index], mixed) - lowest)


@inner
def visits_due(considered: int, sims: int, done: int) -> int:
    """Sequential halving: how many visits the edge that takes simulation number `done` has had before it."""
    if considered == 1:
        return done
    phases, visits = math.ceil(math.log2(considered)), 0
    while True:
        rounds = max(1, sims // (phases * considered))
        if done < rounds * considered:
            return visits + done // considered
        done, visits, considered = done - rounds * considered, visits + rounds, max(2, considered // 2)


@inner
def _best_with_visits(root: Record, edges: Array, plan: Record, visits: int) -> int:
    _improve_logits(root, edges, plan)
    for index in edges_of(root):
        edge = edges[index]
        edge.weight = edge.weight + edge.noise if edge.visits == visits else -math.inf
    return _heaviest(root, edges)


@inner
def _select_gumbel(node: Record, edges: Array, plan: Record) -> int:
    if node.parent == NONE:
        due = visits_due(min(plan.considered, node.edge_count), plan.sims, node.visits)
        return _best_with_visits(node, edges, plan, due)
    _improve_logits(node, edges, plan)
    if node.visits:
        _softmax_weights(node, edges)
        for index in edges_of(node):
            edges[index].weight -= edges[index].visits / (1 + node.visits)
    return _heaviest(node, edges)


@inner
def select(tree: Record, node: Record, edges: Array, plan: Record) -> int:
    if plan.method == Method.GUMBEL:
        return _select_gumbel(node, edges, plan)
    return _select_puct(tree, node, edges, plan)


@inner
def build_policy(root: Record, edges: Array, plan: Record, decision: Record) -> None:
    """Write the training target, and the root's value under it."""
    if plan.method == Method.GUMBEL:
        _improve_logits(root, edges, plan)
        _softmax_weights(root, edges)
    mixed = _mixed_value(root, edges)
    decision.value = 0
    for index in range(root.edge_count):
        edge = edges[root.first_edge + index]
        shares = edge.visits / root.visits if root.visits else edge.prior
        decision.policy[index] = edge.weight if plan.method == Method.GUMBEL else shares
        decision.values[index], decision.visits[index] = completed_value(edge, mixed), edge.visits
        decision.value += decision.policy[index] * decision.values[index]


@inner
def choose_action(tree: Record, root: Record, edges: Array, plan: Record) -> int:
    if plan.method == Method.GUMBEL:
        return edges[_best_with_visits(root, edges, plan, _most_visits(root, edges))].action
    is_early = plan.temperature_turns == 0 or tree.turn < plan.temperature_turns
    temperature = plan.temperature * plan.temperature_decay**tree.turn if is_early else 0.0
    for index in edges_of(root):
        edge = edges[index]
        if temperature > _COLDEST and root.visits:
            # The Gumbel-max trick: a draw by visits ** (1 / temperature).
            edge.weight = (
                math.log(edge.visits) / temperature + random_gumbel(tree) if edge.visits else -math.inf
            )
        else:
            tie_break = mean_value(edge) / max(1.0, abs(tree.lowest), abs(tree.highest)) + edge.prior
            edge.weight = edge.visits + tie_break / 4
    return edges[_heaviest(root, edges)].action
