"""A search space, and Python functions of its parameters as a spec's expressions."""

import inspect
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

Json: TypeAlias = dict[str, Any]
Parameters: TypeAlias = Mapping[str, Sequence[Any]]
Restriction: TypeAlias = str | Callable[..., object]
Restrictions: TypeAlias = Restriction | Sequence[Restriction] | None

# A function's results become a table in an expression, whose length is limited. A verdict takes only one bit.
MAX_VERDICTS, MAX_RESULTS = 100_000, 5_000
BITS_PER_WORD = 60


def plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


class WatchedConfiguration(Mapping[str, Any]):
    """Notes which parameters a function reads."""

    def __init__(self, point: Json, read: set[str]) -> None:
        self._point, self._read = point, read

    def __getitem__(self, name: str) -> object:
        value = self._point[name]
        self._read.add(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._point)

    def __len__(self) -> int:
        return len(self._point)

    def copy(self) -> Json:
        return dict(self)


def taking_one_dictionary(function: Callable[..., object], names: list[str]) -> Callable[[Mapping[str, Any]], object]:
    """A restriction takes the parameters that it names, or all of them in order, or one dictionary of them all."""
    takes = inspect.signature(function).parameters.values()
    needed = [each for each in takes if each.name in names or each.default is each.empty]
    if any(each.kind is each.VAR_KEYWORD for each in needed):
        return lambda point: function(**point)
    if all(each.name in names for each in needed):
        return lambda point: function(**{each.name: point[each.name] for each in needed})
    if len(needed) == 1 and needed[0].kind is not needed[0].VAR_POSITIONAL:
        return function
    return lambda point: function(*point.values())


class Space:
    def __init__(self, parameters: Parameters, restrictions: Restrictions = None) -> None:
        self.values = {name: list(dict.fromkeys(map(plain, values))) for name, values in parameters.items()}
        for name, values in self.values.items():
            if name in ("time", "error"):
                raise ValueError(f"the results have a key '{name}' of their own; give that parameter another name")
            if not values:
                raise ValueError(f"the parameter {name} has no values")
        single = isinstance(restrictions, str) or callable(restrictions)
        self.restrictions: list[Any] = [restrictions] if single else list(restrictions or ())  # type: ignore[arg-type]

    def section(self) -> Json:
        return {
            "TuningParameters": [{"Name": name, "Values": values} for name, values in self.values.items()],
            "Conditions": [{"Expression": self.condition(each)} for each in self.restrictions],
        }

    def tabulate(self, function: Callable[[Any], Any], limit: int, role: str) -> tuple[list[Any], str]:
        """Its result for each combination of the parameters that it reads, and an expression for the place in those.

        Where arithmetic fails, as it may for a configuration that a restriction leaves out, the result is None.
        """
        read: set[str] = set()
        while True:
            names = [name for name in self.values if name in read]
            count = math.prod(len(self.values[name]) for name in names)
            if count > limit:
                raise ValueError(f"{role} is a function, which can cover {limit} configurations and not {count}")
            results = []
            point = {name: values[0] for name, values in self.values.items()}
            for combination in itertools.product(*(self.values[name] for name in names)):
                point.update(zip(names, combination, strict=True))
                try:
                    results.append(function(WatchedConfiguration(point, read)))
                except ArithmeticError:
                    results.append(None)
                if len(read) > len(names):
                    break
            else:
                return results, self.place(names)

    def place(self, names: list[str]) -> str:
        stride = math.prod(len(self.values[name]) for name in names)
        terms = ["0"]
        for name in names:
            stride //= len(self.values[name])
            terms += [f"({stride * i} if {name} == {each!r} else 0)" for i, each in enumerate(self.values[name]) if i]
        return f"sum([{', '.join(terms)}])"

    def condition(self, restriction: Restriction) -> str:
        if isinstance(restriction, str):
            return restriction
        judge = taking_one_dictionary(restriction, list(self.values))
        verdicts, place = self.tabulate(judge, MAX_VERDICTS, "a restriction")
        words = [0] * (len(verdicts) // BITS_PER_WORD + 1)
        for index, verdict in enumerate(verdicts):
            words[index // BITS_PER_WORD] |= bool(verdict) << index % BITS_PER_WORD
        return f"{words}[{place} // {BITS_PER_WORD}] >> {place} % {BITS_PER_WORD} & 1 == 1"

    def expression(self, value: object, role: str) -> str:
        """Of a number, a string or a function."""
        if not callable(value):
            return str(value)
        results, place = self.tabulate(value, MAX_RESULTS, role)
        # Nothing has a size of -1, so such a configuration is left out.
        return f"{[-1 if each is None else plain(each) for each in results]}[{place}]"

    def expressions(self, value: object, role: str) -> list[str]:
        """Of one such value, of several, or of a function that gives several."""
        if not callable(value):
            return [self.expression(each, role) for each in np.atleast_1d(np.asarray(value, dtype=object))]
        results, _ = self.tabulate(value, MAX_RESULTS, role)
        count = max(np.size(each) for each in results)

        def part(index: int) -> Callable[[Any], object]:
            return lambda point: np.atleast_1d(value(point))[index]

        return [self.expression(part(index), role) for index in range(count)]

    def as_given(self, configuration: Json) -> Json:
        """Stored results spell a number and its text alike, and True as 1."""
        return {
            name: next(each for each in values if configuration[name] == each or str(configuration[name]) == str(each))
            for name, values in self.values.items()
        }
