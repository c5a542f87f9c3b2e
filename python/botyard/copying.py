"""How an environment is pickled and copied."""

import copy
from typing import Any, TypeVar

from gymnasium.utils import EzPickle

Env = TypeVar("Env", bound="Copyable")


class Copyable(EzPickle):
    """Unpickling makes a new environment with the same arguments. A deep copy goes on from the same state."""

    def __deepcopy__(self: Env, memo: dict[int, Any]) -> Env:
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin
