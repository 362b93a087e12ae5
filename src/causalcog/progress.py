"""A long step writes how far it has come to the job's log, where the terminal reads it."""

import logging
import re
import time

LINE = re.compile(r"(?P<what>[^\d\n]+): (?P<done>\d+) of (?P<total>\d+)$", re.MULTILINE)
log = logging.getLogger(__name__)


class Progress:
    """This counts towards `total` steps of the work named `what`, which must have no digits."""

    def __init__(self, what: str, total: int) -> None:
        self.what, self.total, self.done, self.said = what, total, 0, 0.0
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        """Count finished steps. The log gets the last, and otherwise two lines a second at most."""
        self.done += steps
        if self.done == self.total or time.monotonic() > self.said + 0.5:
            log.info("%s: %d of %d", self.what, self.done, self.total)
            self.said = time.monotonic()
