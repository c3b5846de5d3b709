"""Controls as data. One declaration builds the widget, checks links, keys the cache and drives the tests."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from mcmc_core.base import InputError

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Control:
    """Links carry `key`, so it never changes once released.

    `place` is the sidebar ("main"), its "More settings", or wherever the "page" draws it. The widget
    shows only `when` the settings call for it. A `shared` value follows the learner between lessons.
    A `private` one enters no link, and no cache that visitors share. A value that `belongs_to` other
    controls goes back to its default when one of those is changed, unless it was typed by hand.
    """

    key: str
    label: str
    default: Any
    _: KW_ONLY
    help: str | None = None
    place: Literal["main", "more", "page"] = "main"
    when: Callable[[Settings], bool] = lambda settings: True
    shared: bool = False
    private: bool = False
    belongs_to: Sequence[str] = ()

    def parse(self, text: str) -> Any:
        """The value that a link's text stands for, or an InputError that says what is allowed."""
        raise NotImplementedError

    def read_typed(self, text: str) -> Any:
        """The same for what the control itself holds."""
        return self.parse(text)

    def format(self, value: Any) -> str:
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def extremes(self) -> Sequence[Any]:
        return ()


@dataclass(frozen=True)
class Number(Control):
    """A typed number, whole if its default is an int."""

    low: float
    high: float
    step: float = 1

    def parse(self, text: str) -> float:
        return _number_between(text, self.low, self.high, whole=isinstance(self.default, int))

    def extremes(self) -> Sequence[float]:
        return type(self.default)(self.low), type(self.default)(self.high)


@dataclass(frozen=True)
class Slider(Number):
    """A number on an even slider."""


@dataclass(frozen=True)
class Scale(Control):
    """A slider over ascending `stops`, such as 0.1, 1, 10. A link may hold any value between them.

    Where the run multiplies the value by a `unit`, the slider shows the product.
    """

    stops: Sequence[float]
    unit: Callable[[Settings], float] = lambda settings: 1.0

    def parse(self, text: str) -> float:
        return _number_between(text, self.stops[0], self.stops[-1], whole=isinstance(self.default, int))

    def extremes(self) -> Sequence[float]:
        return type(self.default)(self.stops[0]), type(self.default)(self.stops[-1])


@dataclass(frozen=True)
class Choice(Control):
    """`options` maps stable ids, which links carry, to labels, which may be reworded."""

    options: Mapping[str, str]

    def parse(self, text: str) -> str:
        if text not in self.options:
            raise InputError(f"it must be one of {', '.join(self.options)}")
        return text

    def extremes(self) -> Sequence[str]:
        return tuple(self.options)


@dataclass(frozen=True)
class Toggle(Control):
    def parse(self, text: str) -> bool:
        if text not in ("0", "1"):
            raise InputError("it must be 0 or 1")
        return text == "1"

    def format(self, value: bool) -> str:
        return str(int(value))

    def extremes(self) -> Sequence[bool]:
        return False, True


@dataclass(frozen=True)
class Text(Control):
    """`check` raises InputError to refuse a link's text. What is typed is kept, for the run to judge."""

    longest: int
    check: Callable[[str], object] = str
    placeholder: str | None = None
    multiline: bool = False

    def parse(self, text: str) -> str:
        self.check(self.read_typed(text))
        return text

    def read_typed(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"it is longer than {self.longest:,} characters")
        return text


SEED = Number("seed", "Seed", 1, 0, 2**32 - 1, help="The same seed repeats the same random run.")


def chosen(key: str, *options: str) -> Callable[[Settings], bool]:
    """For a control's `when`: whether the choice `key` is one of these."""
    return lambda settings: settings[key] in options


def run_length(default: int, most: int = 10_000, *, label: str = "Run length (steps)") -> Scale:
    usual = (50, 100, 200, 500, 1000, 2000, 3000, 5000, 10_000, 20_000, 50_000)
    return Scale("steps", label, default, sorted({default, most, *(n for n in usual if n < most)}))


def _number_between(text: str, low: float, high: float, *, whole: bool) -> float:
    allowed = InputError(f"it must be a {'whole ' * whole}number from {low:,.12g} to {high:,.12g}")
    try:
        value = int(text) if whole else float(text)
    except ValueError:
        raise allowed from None
    if not low <= value <= high:
        raise allowed
    return value
