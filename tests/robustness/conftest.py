import pytest

from tests.robustness.shop import FILES, MOVED


@pytest.fixture
def drifted(repo):
    """The second of two commits has moved the cited code."""
    repo.commit(FILES)
    repo.commit({"shop/cart.py": MOVED})
    return repo
