import pytest

from tests.history.work import Work


@pytest.fixture
def work(repo):
    return Work(repo).begin()
