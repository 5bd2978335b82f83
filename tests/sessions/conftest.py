import pytest

from tests.sessions.user import User


@pytest.fixture
def user(repo):
    """Someone in a repository with one commit, made a while ago."""
    user = User(repo)
    user.commit({"README.md": "# App\n", "app.py": "print('hello')\n"}, "start")
    user.wait(days=1)
    return user
