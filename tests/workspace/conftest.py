from tests.robustness.conftest import drifted

__all__ = ["drifted"]
