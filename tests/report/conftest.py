import pytest

from tests.sessions.user import User
from vibe_hooks import clock


@pytest.fixture
def user(repo):
    """Someone in an empty repository, on a Monday morning."""
    user = User(repo)
    user.calendar.now = int(clock.from_iso("2025-03-03T09:00:00+00:00"))
    return user
