from tests.history.conftest import work

__all__ = ["work"]
