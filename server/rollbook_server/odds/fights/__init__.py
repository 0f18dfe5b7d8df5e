"""The odds of a Degenesis fight: exact for a duel, sampled for the rest."""
