"""What players ask of Loveca: matchups, odds, advice, and games told move by move."""
