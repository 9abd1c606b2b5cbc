"""Hatch runs this for every wheel, source distribution and editable install."""

import runpy
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A build cannot import from the project that it builds.
vendor = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("vendor.py"))))


class FetchLibrary(BuildHookInterface):
    def dependencies(self) -> list[str]:
        return [] if vendor.is_whole() or vendor.find_npm() else [vendor.NODE]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            vendor.fetch()
        except (vendor.NotFetched, OSError) as error:
            # The console needs none of it, and `invite` says what is missing.
            self.app.display_warning(vendor.explain(error))
        # Git ignores the folder, and so would Hatch.
        build_data["artifacts"].append(f"/{vendor.FOLDER}")
