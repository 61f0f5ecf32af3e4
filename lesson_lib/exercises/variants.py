"""The solutions with some parts replaced: the way a mistake is written down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import mul

from lesson_lib.exercises import solutions

# Stand-ins, by the name of the part each replaces. Join two variants with |.
Variant = dict[str, Callable]


@dataclass(frozen=True)
class Mistake:
    """What a learner is told when their function behaves like one of the variants."""

    id: str
    does: str  # completes "Your function ..."
    hint: str
    variants: Sequence[Variant]


@dataclass(frozen=True)
class Program:
    """The solutions as changed by one variant. It notes which parts it was asked for.

    >>> Program(after("next_value", round)).next_value(5.0, 2.0, 0.1)
    5
    """

    variant: Variant
    used: set[str] = field(default_factory=set)

    def __getattr__(self, part: str) -> Callable:
        self.used.add(part)
        return partial(self.variant.get(part, getattr(solutions, part)), self)


def instead(part: str, wrong: Callable) -> Variant:
    """`wrong` takes the part's arguments and does its job."""
    return {part: lambda use, *given: wrong(*given)}


def around(part: str, going_in: Callable, coming_out: Callable) -> Variant:
    """The part runs, between one change to its arguments and another to its result."""
    right = getattr(solutions, part)
    return {part: lambda use, *given: coming_out(right(use, *going_in(*given)))}


def before(part: str, change: Callable) -> Variant:
    """`change` alters the part's arguments."""
    return around(part, change, lambda result: result)


def after(part: str, change: Callable) -> Variant:
    """`change` alters what the part returns."""
    return around(part, lambda *given: given, change)


def scaled(part: str, *factors: float) -> list[Variant]:
    """One variant for each factor by which the part's result may be off."""
    return [after(part, partial(mul, by)) for by in factors]


def only_in(part: str, variant: Variant) -> Variant:
    """The variant holds while this part runs, and nowhere else."""
    return instead(part, getattr(Program(variant), part))
