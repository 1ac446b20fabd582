"""How the build finds its libraries on a system that is not like this one."""

import unittest
from pathlib import Path

from release import SOURCE, run, scratch


def pkg_config_folder(**files: str | None) -> str:
    """This system's pkg-config files, with those named replaced by a text or left out."""
    folder = scratch()
    for place in reversed(run("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":")):
        for file in Path(place).glob("*.pc"):
            text = files.get(file.stem, file.read_text())
            if text is not None:
                (folder / file.name).write_text(text)
    return str(folder)


def configure(*options: str, **files: str | None) -> Path:
    build = scratch()
    run("cmake", "-S", SOURCE, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Debug", "-DDETENT_VIEWER=OFF",
        *options, PKG_CONFIG_LIBDIR=pkg_config_folder(**files), PKG_CONFIG_PATH="")
    return build


class Box2D(unittest.TestCase):
    NO_CMAKE_PACKAGE = "-DCMAKE_DISABLE_FIND_PACKAGE_box2d=ON"

    def assert_is_linked(self, build: Path) -> None:
        self.assertIn("libbox2d.", run("ninja", "-C", build, "-t", "commands", "detentd").splitlines()[-1])

    def test_is_found_by_its_cmake_package_alone(self) -> None:
        self.assert_is_linked(configure(box2d=None))

    def test_is_found_by_its_pkg_config_file_alone(self) -> None:
        self.assert_is_linked(configure(self.NO_CMAKE_PACKAGE))

    def test_is_asked_for_if_it_has_neither(self) -> None:
        with self.assertRaisesRegex(AssertionError, "apt-get install libbox2d-dev\n"):
            configure(self.NO_CMAKE_PACKAGE, box2d=None)


class Libjwt(unittest.TestCase):
    def test_version_3_is_refused_by_name(self) -> None:
        with self.assertRaisesRegex(AssertionError, r"Found libjwt 3\.2\.1, but Detent does not work with"):
            configure(libjwt="Name: libjwt\nDescription: A stand-in\nVersion: 3.2.1\nLibs: -ljwt\n")
