"""A scene with its undo history."""

from collections import deque
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from core.scenes.base import Scene

MAX_UNDO_STEPS = 200
MAX_UNDO_BYTES = 50 * 2**20

S = TypeVar("S", bound=Scene)


@dataclass
class Desk(Generic[S]):
    """Every change to what a page shows comes through here."""

    scene: S
    past: deque[S] = field(default_factory=lambda: deque(maxlen=MAX_UNDO_STEPS))
    # The control that is in mid-drag or mid-run; all of that is one step to undo.
    held_by: str | None = None
    # A lesson step as it opened. Undo stops here, since the step's words would not fit what came before.
    floor: S | None = None
    # What the stage's film should jump to, numbered so that it jumps only once.
    cue: tuple[int, float | None] = (0, None)

    def show(self, scene: S, by: str | None = None, *, held: bool = False) -> None:
        same_gesture = by is not None and by == self.held_by
        changed = not scene.same_work(self.scene)
        if changed and not same_gesture:
            self.past.append(self.scene)
            while len(self.past) > 1 and sum(old.weight for old in self.past) > MAX_UNDO_BYTES:
                self.past.popleft()
        self.held_by = by if held and (changed or same_gesture) else None
        self._cue(scene)

    @property
    def can_undo(self) -> bool:
        return bool(self.past) and not (self.floor is not None and self.scene.same_work(self.floor))

    def undo(self) -> None:
        if self.can_undo:
            self.held_by = None
            self._cue(self.past.pop().seen_like(self.scene))

    def rest_at(self, position: float) -> None:
        """The film has stopped here by itself, so it needs no cue."""
        self.scene = self.scene.but(position=position)

    def leave(self) -> None:
        """The stage moves on to another film, so it must be told where this one stood."""
        self.held_by, self.cue = None, (self.cue[0] + 1, self.scene.position)

    def _cue(self, scene: S) -> None:
        self.cue = (self.cue[0] + (scene.position != self.scene.position), scene.position)
        self.scene = scene
