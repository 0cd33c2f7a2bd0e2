"""What goes with every mention of `record guard`. `tests/bench/guard.py` measures the figures."""

LIMITS = "Experimental advice from shared words. An empty result is not a verdict."
