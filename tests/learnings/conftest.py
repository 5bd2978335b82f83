from tests.sessions.conftest import user

__all__ = ["user"]
