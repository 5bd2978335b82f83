"""Histories for the report's tests."""

COLLEAGUE = {"GIT_AUTHOR_NAME": "Colleague", "GIT_AUTHOR_EMAIL": "colleague@example.com"}


def code(name, count):
    return "".join(f"{name}_{n} = compute({n})\n" for n in range(count))


def steady_days(user, days):
    """Three calm commits a day. Ends at the time of day at which it began."""
    for day in range(days):
        for part in range(3):
            name = f"part_{user.calendar.now}"
            user.commit({f"{name}.py": code(name, 10)}, f"feat: add {part}", after=20 + day % 2)
        user.wait(days=1, minutes=-3 * (20 + day % 2))


def retry(attempt, subject="fix(login): token expiry"):
    """A subject that says, from the second attempt on, that the last one failed."""
    return subject + ("", " again", " still wrong")[min(attempt, 2)]


def spiral(user, path="login.py", attempts=3, subject="fix(login): token expiry", gap=10, env=None):
    return [
        user.commit({path: f"ok = f({user.calendar.now})\n"}, retry(n, subject), after=gap, env=env)
        for n in range(attempts)
    ]


def a_week(user):
    """Ten steady days, and then four attempts at one line within 30 minutes."""
    steady_days(user, 10)
    attempts = spiral(user, attempts=4)
    user.wait(days=1, minutes=30)
    return attempts
