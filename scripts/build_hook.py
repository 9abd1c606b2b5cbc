"""Hatch runs this for every wheel, source distribution and editable install."""

import runpy
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags

# A build cannot import from the project that it builds.
vendor = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("vendor.py"))))
# Where `vendor.NODE` has a wheel. Anywhere else it would be compiled, or fail the whole build.
NODE_PLATFORMS = {"win_amd64", "win_arm64", "macosx_11_0_arm64", "macosx_11_0_x86_64"} | {
    f"{libc}_{machine}"
    for libc in ("manylinux_2_17", "musllinux_1_2")
    for machine in ("x86_64", "aarch64")
}


class FetchLibrary(BuildHookInterface):
    def dependencies(self) -> list[str]:
        needed = not vendor.is_whole() and not vendor.find_npm()
        return [vendor.NODE] if needed and NODE_PLATFORMS & set(platform_tags()) else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            vendor.fetch()
        except (vendor.NotFetched, OSError) as error:
            # The console needs none of it, and `invite` says what is missing.
            self.app.display_warning(vendor.explain(error))
        # Git ignores the folder, and so would Hatch.
        build_data["artifacts"].append(f"/{vendor.FOLDER}")
