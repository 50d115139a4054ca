"""Declared settings. Forms, validation and the command line's listing all come from here."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from chalkstep.engine.base.errors import InputError

# live: training goes on from where it was. restart: it begins again. view: only pictures change.
Effect = Literal["live", "restart", "view"]

# threshold: the chance at which the second of two classes is predicted. start: the first model.
# patience, keep: when early stopping ends a run, and on which step.
Role = Literal["threshold", "start", "patience", "keep"]

USUAL = "Chalkstep’s usual"  # the preset of the defaults


@dataclass(frozen=True)
class Ui:
    """How a setting is offered. Put it in the field's `Annotated`, beside pydantic's bounds."""

    label: str
    help: str
    effect: Effect = "restart"
    slider: tuple[float, float] | None = None  # the useful range; any valid value can be typed
    log: bool = False
    folded: bool = False  # under "More settings"
    convention: bool = False  # books differ in it, so it is under "Conventions"
    example: str = ""  # what may be typed in place of its choices
    hidden: bool = False  # set by clicking in a picture, so not in the form
    names: Mapping[object, str] = field(default_factory=dict)  # words for choices or special values
    when: Mapping[str, Container[object]] = field(default_factory=dict)  # shown only if these hold
    made: bool = False  # it is typed or drawn, and so is work wherever it is set
    deselects: bool = False  # what is selected would overrule it, so choosing it lets go of that
    role: Role | None = None
    classes: Literal["any", "some", "two", "many"] = "any"  # and only on data with so many
    most: Callable[[int, int], int] | None = None  # that can start on so many rows and features

    @property
    def changes_answers(self) -> bool:
        return self.effect != "view" or self.role is not None

    def applies(self, settings: "Settings", classes: int | None = None) -> bool:
        """Whether it has any effect beside these settings, on so many classes if that is known."""
        if not all(getattr(settings, other) in values for other, values in self.when.items()):
            return False
        if classes is None or self.classes == "any":
            return True
        if self.classes == "some":
            return classes > 0
        return classes > 2 if self.classes == "many" else 0 < classes <= 2


@dataclass(frozen=True)
class Formerly:
    """In a new setting's `Annotated`: the value under which all is as it was before it existed.

    A saved file lists every setting, so one that lacks this one is older, and takes this value.
    """

    value: object


@dataclass(frozen=True)
class Trials:
    """What Compare and Tune make of an algorithm's settings, beyond what each one's `Ui` says."""

    compared: tuple[str, ...] = ()  # those that teach most, to be offered first
    searched: tuple[str, ...] = ()  # what a search begins with
    untuned: tuple[str, ...] = ()  # they say what is learnt or shown, not how well
    values: Mapping[str, tuple[object, ...]] = field(default_factory=dict)  # to compare
    per_feature: tuple[str, ...] = ()  # counts that cannot exceed the number of features


class Settings(BaseModel):
    """The base of every algorithm's settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    trials: ClassVar[Trials] = Trials()
    # By book, the conventions in which it differs from the defaults.
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {}

    scaling: Annotated[
        Literal["auto", "none", "standard", "standard-n-1", "min-max"],
        Ui(
            "Scaling",
            "Puts the features on a common scale. Auto standardises only data that needs it. "
            "Standard divides by the deviation over n; statistics books take it over n − 1.",
            names={"standard-n-1": "standard, by n − 1"},
            folded=True,
        ),
    ] = "auto"

    @classmethod
    @cache
    def declared(cls) -> Mapping[str, Ui]:
        """Every setting's declaration, the algorithm's own first. Of several, the last counts."""
        fields = sorted(cls.model_fields.items(), key=lambda item: item[0] == "scaling")
        return {key: [m for m in info.metadata if isinstance(m, Ui)][-1] for key, info in fields}

    @classmethod
    @cache
    def key_for(cls, role: Role) -> str | None:
        return next((key for key, ui in cls.declared().items() if ui.role == role), None)

    @classmethod
    def books(cls) -> dict[str, dict[str, Any]]:
        """Each preset in full: every convention, and whatever else any preset sets."""
        keys = {key for key, ui in cls.declared().items() if ui.convention}
        keys = keys.union(*cls.presets.values())
        usual = {key: cls.model_fields[key].default for key in cls.declared() if key in keys}
        return {USUAL: usual} | {book: usual | dict(own) for book, own in cls.presets.items()}

    def value_for(self, role: Role) -> Any:
        """None if no setting has this role."""
        key = self.key_for(role)
        return getattr(self, key) if key else None

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Settings from outside, or an InputError that names what is wrong."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise InputError(cls._complaint(error, values)) from None

    @classmethod
    def saved(cls, values: Mapping[str, Any]) -> Self:
        """Settings from a file, which may be older than some of them."""
        return cls.checked({**cls._former(), **values})

    def stated(self) -> dict[str, Any]:
        """The values for a saved digest, which adding a setting must not change."""
        former = self._former()
        return {key: value for key, value in self if key not in former or value != former[key]}

    @classmethod
    @cache
    def _former(cls) -> Mapping[str, object]:
        marks = ((key, mark) for key, info in cls.model_fields.items() for mark in info.metadata)
        return {key: mark.value for key, mark in marks if isinstance(mark, Formerly)}

    def changed(self, changes: Mapping[str, Any]) -> Self:
        return self.checked(dict(self) | dict(changes)) if changes else self

    def differences(self, other: Self) -> dict[str, Any]:
        """The values in `other` that differ from these."""
        return {key: value for key, value in other if getattr(self, key) != value}

    def viewed_as(self, other: Self) -> Self:
        """These, with the other's values for the settings that change only pictures."""
        if self == other:
            return self
        declared, changes = self.declared(), self.differences(other)
        return self.changed({k: v for k, v in changes.items() if declared[k].effect == "view"})

    def looks(self) -> dict[str, Any]:
        """The values that only say what is being looked at, such as the brush in hand."""
        return {
            key: getattr(self, key)
            for key, ui in self.declared().items()
            if ui.effect == "view" and ui.hidden and not ui.made
        }

    def without_looks(self) -> dict[str, Any]:
        looks = self.looks()
        return {key: value for key, value in self if key not in looks}

    @classmethod
    def _complaint(cls, error: ValidationError, values: Mapping[str, Any]) -> str:
        problems = error.errors()
        reasons = [problem["msg"].removeprefix("Value error, ") for problem in problems]
        if not problems[0]["loc"]:
            return reasons[0]
        key = str(problems[0]["loc"][0])
        if key not in cls.model_fields:
            return f"There is no setting “{key}”. The settings are: {', '.join(cls.declared())}."
        own = [r for r, p in zip(reasons, problems, strict=True) if p["loc"][:1] == (key,)]
        reason = ", or ".join(text[0].lower() + text[1:] for text in list(dict.fromkeys(own))[:2])
        given = " ".join(str(values[key])[:60].splitlines())
        return f"{key} cannot be {given}: {reason.replace('input ', 'it ')}."


class Unscaled(Settings):
    """The base for algorithms that read no table, and so have nothing to scale."""

    scaling: Annotated[Literal["none"], Ui("Scaling", "Not used.", hidden=True)] = "none"
