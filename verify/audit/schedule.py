"""Which claim to start next."""

import heapq
from collections.abc import Sequence

from verify.audit.plan import Task


class Schedule:
    """A claim is ready once all that it uses are done. The longest chain of users goes first."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        """Each task comes after those that it uses."""
        self._tasks = tasks
        used = [{use.claim for use in task.claim.uses} for task in tasks]
        self._missing = list(map(len, used))
        self._users: dict[str, list[int]] = {task.claim.id: [] for task in tasks}
        self._heights = [0] * len(tasks)
        for position in reversed(range(len(tasks))):
            above = (self._heights[user] for user in self._users[tasks[position].claim.id])
            self._heights[position] = 1 + max(above, default=0)
            for name in used[position]:
                self._users[name].append(position)
        self._ready = sorted((-self._heights[n], n) for n in range(len(tasks)) if not used[n])

    def take(self) -> Task | None:
        return self._tasks[heapq.heappop(self._ready)[1]] if self._ready else None

    def done(self, claim_id: str) -> None:
        for user in self._users[claim_id]:
            self._missing[user] -= 1
            if not self._missing[user]:
                heapq.heappush(self._ready, (-self._heights[user], user))
