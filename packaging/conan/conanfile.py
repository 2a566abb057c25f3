"""The Conan 2 recipe. From the root of the checkout: conan create packaging/conan -s compiler.cppstd=20"""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir


class Legato(ConanFile):
    """Builds the libraries, and none of the tools."""

    name = "legato"
    description = "Tells a game what to draw at this instant"
    license = "MIT"
    topics = ("netcode", "interpolation", "prediction", "rollback")
    package_type = "static-library"
    settings = ("os", "arch", "compiler", "build_type")
    options: Any = {"batch": [True, False]}  # Conan replaces this by an object with a member for each.
    default_options = {"batch": False}

    def _checkout(self) -> Path:
        return Path(self.recipe_folder).parent.parent

    def set_version(self) -> None:
        header = (self._checkout() / "include/legato/version.h").read_text(encoding="utf-8")
        self.version = ".".join(re.findall(r"#define LEGATO_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)", header))

    def export_sources(self) -> None:
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*"):
            copy(self, pattern, str(self._checkout()), self.export_sources_folder)

    def layout(self) -> None:
        cmake_layout(self)

    def requirements(self) -> None:
        if self.options.batch:
            self.requires("highway/[>=1.0.3 <2]")

    def validate_build(self) -> None:
        # Only the build needs C++20: a game that uses the C interface may have any standard.
        check_min_cppstd(self, 20)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.cache_variables["LEGATO_BUILD_BATCH"] = bool(self.options.batch)
        for part in ("TOOL", "PLAYGROUND", "TESTS", "BENCHMARKS"):
            toolchain.cache_variables[f"LEGATO_BUILD_{part}"] = False
        toolchain.generate()
        dependencies = CMakeDeps(self)
        dependencies.set_property("highway", "cmake_file_name", "hwy")
        dependencies.set_property("highway::hwy", "cmake_target_name", "hwy::hwy")
        dependencies.generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        package = Path(self.package_folder)
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, str(package / "licenses"))
        for folder in ("lib/cmake", "lib/pkgconfig", "share"):
            rmdir(self, str(package / folder))

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "legato::all")
        self._add_component("legato", "legato", [])
        batch = ["batch"] if self.options.batch else []
        if batch:
            self._add_component("batch", "legato_batch", ["legato", "highway::hwy"])
        self._add_component("c", "legato_c", ["legato", *batch])

    def _add_component(self, name: str, library: str, requires: list[str]) -> None:
        component = self.cpp_info.components[name]
        component.libs = [library]
        component.requires = requires
        component.set_property("cmake_target_name", f"legato::{name}")
