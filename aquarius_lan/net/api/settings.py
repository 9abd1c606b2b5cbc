"""The table of settings: everything that the players agree on before a game.

Each setting is declared here once. The flags, the typed lines, the proposals that laptops send to
each other, the draft of the charter, the status and the saved lobby are all derived from its row.
A new setting needs a row in `SETTINGS`, a field of the same name in the charter's `Agreement`, and
its words in the front ends.

`--help` imports this module, so it must not import the engine, any library or even `dataclasses`
as it loads. That is why the ranges and the names of the rule sets are spelled out. A test keeps
them in step with the engine and the charter.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

if TYPE_CHECKING:
    from aquarius_lan.engine.rules import RuleSet

T = TypeVar("T")
Plain = str | int | bool | None
"""A setting's value as a person types it and as JSON shows it. A rule set goes by its name."""


class Whole(NamedTuple):
    """The value is a whole number from `least` to `most`."""

    least: int
    most: int
    unit: str = ""
    """A suffix that a person may type after the number, such as the "s" in "30s"."""
    off: bool = False
    """Whether the setting can also be turned off. Its value is then None."""


class Switch:
    """The value is True for on, or False for off. The flag gives the opposite of the default."""


class NamedRules:
    """The value is a whole `RuleSet`, which a person picks by one of the setting's `choices`."""


class Setting(NamedTuple, Generic[T]):
    """One row of the table. `T` is the type of the setting's value."""

    name: str
    """The setting's key in JSON, in messages and in files, and its field in the charter."""
    word: str
    """What a person types in the lobby before the value."""
    flag: str
    kind: Whole | Switch | NamedRules
    default: Plain
    choices: tuple[Plain, ...]
    """The usual values, which a screen can show as buttons. `kind` may allow others too."""
    rare: bool = False
    """Whether few tables change the setting, so that a screen may tuck it away."""
    house_rule: bool = False
    """Whether the setting is a field of the `RuleSet`, and so is proposed as part of the rules."""

    def value_of(self, plain: Plain) -> T:
        """Turn a plain value into the real one. The two differ only for a rule set."""
        value: Any = plain
        if isinstance(self.kind, NamedRules):
            from aquarius_lan.engine.rules import RULE_SETS

            value = RULE_SETS[str(plain)]
        return value  # type: ignore[no-any-return]


RULES: Setting[RuleSet] = Setting(
    "rules", "rules", "--rules", NamedRules(), "rulebook", ("rulebook", "arena", "first", "kids")
)
CHAIN: Setting[int] = Setting(
    "chain", "chain", "--chain", Whole(3, 12), 7, (5, 6, 7, 8, 9), rare=True, house_rule=True
)
MOVE_BONUS: Setting[bool] = Setting(
    "move_bonus",
    "move-bonus",
    "--move-bonus",
    Switch(),
    False,
    (False, True),
    rare=True,
    house_rule=True,
)
CLOCK: Setting[int | None] = Setting(
    "clock", "clock", "--clock", Whole(2, 3600, "s", off=True), None, (None, 15, 30, 60, 120)
)
FIRST_TO: Setting[int | None] = Setting(
    "first_to", "first to", "--first-to", Whole(1, 100, off=True), None, (None, 2, 3, 5)
)
STRICT: Setting[bool] = Setting(
    "strict", "strict", "--strict", Switch(), False, (False, True), rare=True
)
HINTS: Setting[bool] = Setting(
    "hints", "hints", "--no-hints", Switch(), True, (True, False), rare=True
)

SETTINGS: tuple[Setting[Any], ...] = (RULES, CHAIN, MOVE_BONUS, CLOCK, FIRST_TO, STRICT, HINTS)
"""Every setting, in the order in which screens list them."""
PROPOSED = tuple(setting for setting in SETTINGS if not setting.house_rule)
"""The settings that laptops propose one by one. The house rules travel inside `RULES`."""
