"""A lesson, and what one run of it gives."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

from mcmc_lab.lesson_kit.blocks import Block
from mcmc_lab.lesson_kit.controls import SEED, Control, Number, Scale, Settings
from mcmc_lab.lesson_kit.estimates import Estimate, Verdict, judge
from mcmc_lab.lesson_kit.exercises import Exercise
from mcmc_lab.scene import Scene
from mcmc_lab.scene.story import Story
from mcmc_lab.scene.wire import encode

Detail = TypeVar("Detail")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome(Generic[Detail]):
    """One run, with `draws` as `(chain, draw, dim)`. Visitors share it, so nothing may change it.

    `remarks` are plain sentences under the estimates, and `own_verdict` replaces the usual one.
    `detail` is whatever the lesson's sections and exercises need. Draws of an integer type are
    downloaded as whole numbers.
    """

    scene: Scene
    estimates: Sequence[Estimate]
    draws: NDArray[Any]
    names: Sequence[str]
    detail: Detail
    remarks: Sequence[str] = ()
    own_verdict: Verdict | None = None
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @property
    def verdict(self) -> Verdict:
        return self.own_verdict or judge(self.estimates)

    @cached_property
    def encoded_scene(self) -> bytes:
        return encode(self.scene)

    def derived(self, compute: Callable[[Detail], Result]) -> Result:
        """`compute(detail)`, worked out once a run. For the costly parts of sections."""
        key = compute.__module__, compute.__qualname__
        if key not in self._derived:
            self._derived[key] = compute(self.detail)
        result: Result = self._derived[key]
        return result


@dataclass(frozen=True)
class Scenario:
    """Named settings, laid over the defaults, and one sentence on what to look for."""

    id: str
    label: str
    values: Settings
    note: str


@dataclass(frozen=True)
class Section:
    """A folded part of Explore, computed only while it is open. Links carry `name`, so it never changes."""

    name: str
    title: str
    blocks: Callable[[Any, Settings], Iterable[Block]]
    needs_run: bool = True


def section(
    name: str, title: str
) -> Callable[[Callable[[Outcome[Any], Settings], Iterable[Block]]], Section]:
    """Decorates a function of the outcome and the settings, which yields blocks."""
    return lambda blocks: Section(name, title, blocks)


def section_without_run(name: str, title: str) -> Callable[[Callable[[Settings], Iterable[Block]]], Section]:
    """The same for a function of the settings alone. It still shows when they cannot be run."""
    return lambda blocks: Section(name, title, lambda _, settings: blocks(settings), needs_run=False)


def _nothing(*_: object) -> Iterable[Block]:
    return ()


def _set_control(settings: Settings, name: str, value: Any) -> Settings:
    return {name: value}


@dataclass(frozen=True, kw_only=True)
class Lesson(Generic[Detail]):
    """All of a lesson, as data. The dashboard and the static site draw it, and know no lesson by name."""

    route: str
    story: Callable[[], Story]
    # Explore, from the top of the page down.
    introduction: str
    controls: Sequence[Control]
    scenarios: Sequence[Scenario]
    opens_on: str = ""  # the id of the scenario that is the story's example, unless the defaults are
    above: Callable[[Settings], Iterable[Block]] = _nothing
    # It depends on its settings alone, and raises InputError if they cannot be run.
    run: Callable[[Settings], Outcome[Detail]]
    # For a slow run, the changes that cut it to its first 40 ms. Explore shows that while it waits.
    short_run: Callable[[Settings], Settings] = lambda settings: {}
    below: Callable[[Outcome[Detail], Settings], Iterable[Block]] = _nothing
    sections: Sequence[Section] = ()
    maths: str
    source: Sequence[Any] | Callable[[Settings], Sequence[Any]]  # the functions and classes that run
    exercises: Sequence[Exercise]
    reading: Sequence[str]
    # The controls that change when the handle `name` is dragged to `value`.
    on_drag: Callable[[Settings, str, Any], Settings] = _set_control

    @cached_property
    def by_key(self) -> dict[str, Control]:
        """Every control, with the seed that all lessons take."""
        return {control.key: control for control in (*self.controls, SEED)}

    def settings(self, changes: Settings | None = None) -> dict[str, Any]:
        """The defaults, with `changes`."""
        return {key: control.default for key, control in self.by_key.items()} | dict(changes or {})

    @property
    def opening(self) -> dict[str, Any]:
        """What Explore shows when a link sets nothing. One that sets anything starts from the defaults."""
        return self.settings(next((each.values for each in self.scenarios if each.id == self.opens_on), {}))

    def changes(self, settings: Settings) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if value != self.by_key[key].default}

    def afresh(self, values: Settings) -> dict[str, Any]:
        """The defaults under `values`, sparing what the visitor typed for other lessons or brought along."""
        spared = {control.key for control in self.controls if control.shared or control.private}
        return {key: value for key, value in self.settings().items() if key not in spared} | dict(values)

    def values_of(self, scenario: Scenario) -> dict[str, Any]:
        """All that choosing it sets. The seed stays, unless the scenario has one of its own."""
        return {
            k: v for k, v in self.afresh(scenario.values).items() if k != SEED.key or k in scenario.values
        }

    def scenario_of(self, settings: Settings) -> Scenario | None:
        """The scenario that the settings are in, whatever the seed."""
        for scenario in self.scenarios:
            if all(
                settings[k] == value for k, value in self.afresh(scenario.values).items() if k != SEED.key
            ):
                return scenario
        return None

    def as_texts(self, values: Settings) -> dict[str, str]:
        return {key: self.by_key[key].format(value) for key, value in values.items()}

    def shortened(self, settings: Settings) -> Settings:
        """The changes that give a quick start of this run: `short_run`'s, or else the usual length."""
        if changes := self.short_run(settings):
            return changes
        usual = self.opening.get("steps")
        return {"steps": usual} if usual and settings["steps"] > 2 * usual else {}

    def holds_private_data(self, settings: Settings) -> bool:
        return any(c.private and settings[c.key] != c.default for c in self.controls)

    def shown_source(self, settings: Settings) -> Sequence[Any]:
        return self.source(settings) if callable(self.source) else self.source

    def dragged(self, settings: Settings, name: str, value: Any) -> Settings:
        """What `on_drag` changes, with numbers of each control's own type, and within its limits."""
        changes = dict(self.on_drag(settings, name, value))
        for key, new in changes.items():
            if isinstance(control := self.by_key[key], Number | Scale):
                low, high = control.extremes()
                changes[key] = type(control.default)(min(max(new, low), high))
        return changes
