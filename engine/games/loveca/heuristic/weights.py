"""The heuristic's numbers, tuned by SPSA in games between its own variants on the real decks."""

from typing import NamedTuple


class Weights(NamedTuple):
    # A member on the stage, in hearts.
    blade: float = 0.7
    cost: float = 1.75  # A dearer member is a better step for the next baton touch,
    cost_fading: float = 0.03  # less so with each turn.
    live_ability: float = -0.25
    # Playing one.
    card_played: float = 1.23
    debut_cards: float = 0.49
    debut_energy: float = 3.24
    debut_live: float = 3.05
    wanted_heart: float = 0.62
    follow_up: float = 0.91
    # A card in the hand.
    live: float = 2.51
    live_score: float = 0.06
    live_reach: float = 6.05
    live_gap: float = 0.24
    live_plenty: float = 0.4
    dear: float = 0.36
    dear_gap: float = 0.21
    dear_repeat: float = 0.99
    filler: float = -1.04
    filler_plenty: float = 0.18
    step_up: float = 2.06
    step_up_plenty: float = 0.74
    no_step: float = 0.53
    fetcher: float = 0.2
    # What a card may be worth and still go.
    cycled: float = 0.89
    discarded: float = 0.29
    # How many of each kind an opening hand keeps.
    kept_twos: float = 1.5
    kept_fours: float = 2.16
    kept_middling: float = 1.84
    kept_dear: float = 0.07
    kept_easy_lives: float = 2.96
    kept_hard_lives: float = -0.65
    # Setting Lives.
    rival_sets: float = 2.04
    rival_has_set: float = 1.11
    rival_score: float = 0.38  # For each heart that they can expect,
    rival_base: float = -1.15
    rival_spread: float = 2.29
    live_spent: float = 0.05
    spare_live: float = 1.06  # Less, for each other Live in the hand.
    score_ability: float = 0.4
    yell_ability: float = 1.06  # In yell cards.
    # Abilities.
    fetch_strength: float = 10.37  # A weaker member is given up for a Live.
    fetch_below: float = 0.58  # If no Live in the hand is likelier to clear than this.
    least_hand: float = 5.58
    wait_for_cards: float = 3.53  # Blades.


WEIGHTS = Weights()
