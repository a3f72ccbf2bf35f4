"""Where a goal stands."""

from datetime import date

DUE_SOON_DAYS = 7


def status_of(done: bool, deadline: str | None, today: date) -> str:
    if done:
        return "done"
    if deadline is None:
        return "on track"
    days_left = (date.fromisoformat(deadline) - today).days
    return "overdue" if days_left < 0 else "due soon" if days_left <= DUE_SOON_DAYS else "on track"
