"""The values that a lobby or a game has for the settings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.net.api.settings import PROPOSED, RULES, Plain, Setting, T


@dataclass(frozen=True)
class Settings:
    """A value for every setting, as a lobby or a game has them. Read one as `settings[CLOCK]`."""

    values: Mapping[str, Any]
    """The value of each setting in `PROPOSED`, by the setting's name."""

    @classmethod
    def of(cls, **values: object) -> Settings:
        """Take these values, by name, and the default of every other setting."""
        return cls({one.name: one.value_of(one.default) for one in PROPOSED} | values)

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = (
            getattr(self[RULES], setting.name) if setting.house_rule else self.values[setting.name]
        )
        return value

    def plain(self, setting: Setting[Any]) -> Plain:
        """Return the setting's value as a person would type it."""
        value: Plain = self[RULES].name if setting is RULES else self[setting]
        return value

    def rules_with(self, house_rule: Setting[Any], value: Any) -> RuleSet:
        """Return the present rules with one house rule changed."""
        return replace(self[RULES], **{house_rule.name: value})
