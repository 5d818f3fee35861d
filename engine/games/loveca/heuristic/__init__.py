"""Rules of thumb: curve out with baton touches, and set the Lives that are likeliest to win.

They read only what the player to act can see. Passing rates 0, so anything rated lower is declined. This agent is
a yardstick for trained ones, and is frozen: a test pins its games.
"""

from penlight.engine.games.loveca.heuristic.choices import rate_actions
from penlight.engine.games.loveca.heuristic.worth import estimate

__all__ = ["estimate", "rate_actions"]
