//! Retrograde analysis of any game, straight from its rules.
