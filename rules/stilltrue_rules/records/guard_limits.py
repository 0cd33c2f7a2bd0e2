"""What goes with every mention of `record guard`. `tests/bench/guard.py` measures the figures."""

LIMITS = (
    "Experimental advice from shared words: precision 47.5% (95% interval 35.3 to 60.0) and recall"
    " 23.7% (17.0 to 32.2) on 417 agent diffs. An empty result is not a verdict."
)
