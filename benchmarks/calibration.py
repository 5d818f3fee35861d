"""Fit the table of engine/analysis/calibration.py, and show how well the one that is there holds.

Usage: python benchmarks/calibration.py [SEED [CARDS.json DECKS]]
"""

import sys
from pathlib import Path

import numpy as np

import penlight
from penlight.engine.analysis.advice import AGENT
from penlight.engine.analysis.calibration import VALUES, chance_to_win, values_and_scores

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "loveca"
GAMES = 2048

cards, decks = sys.argv[2:] or (REAL_DATA / "cards.json", REAL_DATA / "decks")
agent, seed = penlight.Agent.parse(AGENT), int(sys.argv[1]) if sys.argv[1:] else 0
values, scores = values_and_scores(penlight.load_game([cards], [decks]), agent, GAMES, seed)
shares = np.stack([np.interp(values, VALUES, knot) for knot in np.eye(len(VALUES))], axis=1)
print("fitted:", np.linalg.lstsq(shares, scores)[0].round(3).tolist())
chances = chance_to_win(agent, values)
print("said  came true    moves")
for tenth in range(10):
    if (rows := np.minimum(chances // 0.1, 9) == tenth).any():
        print(f"{chances[rows].mean():4.0%}{scores[rows].mean():11.0%}{rows.sum():9,}")
