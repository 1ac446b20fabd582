"""How the build finds its libraries on a system that is not like this one."""

import re
import shutil
import unittest
from pathlib import Path

from release import BUILD_TIMEOUT, SOURCE, release, run, scratch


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


class TheEngine(unittest.TestCase):
    def test_needs_nothing_of_libuv_or_the_rest_of_the_server(self) -> None:
        def symbols(kind: str, folder: str) -> set[str]:
            archives = release().archives.glob(f"{folder}/**/*.a")
            return set(run("gcc-nm", f"--{kind}-only", "--extern-only", "-j", *archives).split())

        needed = symbols("undefined", "server/engine") - symbols("defined", "server/engine")
        self.assertLessEqual({"fault_set", "message_decode"}, needed)
        names = ("box2d.so", "protobuf-c.so", "crypto.so", "stdc++.so", "gcc_s.so.1", "m.so.6", "c.so.6")
        libraries = [run("cc", f"-print-file-name=lib{name}").strip() for name in names]
        exported = run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", "-j", *libraries)
        self.assertEqual(needed - symbols("defined", "proto") - set(exported.split()), set())
        self.assertNotRegex(" ".join(symbols("undefined", "proto")), r"\buv_")


class TheLibraryAlone(unittest.TestCase):
    build: Path
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.build = configure("-DDETENT_SERVER=OFF", "-DDETENT_VIEWER=ON", "-DDETENT_WERROR=ON",
                              "-DCMAKE_CXX_COMPILER=false", "-DCMAKE_DISABLE_FIND_PACKAGE_box2d=ON",
                              "-DCMAKE_INSTALL_LIBDIR=lib", box2d=None, libuv=None, libjwt=None)
        cls.prefix = scratch()
        run("cmake", "--build", cls.build, timeout=BUILD_TIMEOUT)
        run("cmake", "--install", cls.build, "--prefix", cls.prefix)

    def test_neither_looks_for_nor_uses_what_only_the_server_needs(self) -> None:
        servers = r"(?i)box2d|libuv|\buv\.h|jwt|wslay|http_parser|llhttp|\b(node|npm)\b"
        found = re.findall(r"^\w+:FILEPATH=.*", (self.build / "CMakeCache.txt").read_text(), re.M)
        self.assertNotRegex("\n".join(found), servers)
        self.assertNotRegex(run("ninja", "-C", self.build, "-t", "deps"), servers)
        headers = run("objdump", "--private-headers", self.prefix / "lib/libdetent.so")
        needed = set(re.findall(r"NEEDED +lib([\w-]+)", headers))
        self.assertEqual(needed, {"c", "m", "crypto", "ssl", "jansson", "protobuf-c"})

    def test_installs_no_program_and_all_that_one_needs(self) -> None:
        self.assertFalse((self.prefix / "bin").exists())
        folder = scratch()
        shutil.copy(SOURCE / "client/examples/drive.c", folder)
        shutil.copy(SOURCE / "tests/install/consumer/CMakeLists.txt", folder)
        run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=folder)
        run("cmake", "--build", "build", cwd=folder)
        flags = run("pkg-config", "--cflags", "--libs", self.prefix / "lib/pkgconfig/detent.pc")
        run("cc", "drive.c", *flags.split(), cwd=folder)

    def test_exports_what_its_headers_declare_and_nothing_else(self) -> None:
        text = "".join(path.read_text() for path in self.prefix.glob("include/**/*.h"))
        declared = set(re.findall(r"\b(detent_\w+)\(", re.sub(r"//.*", "", text)))
        symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols",
                      self.prefix / "lib/libdetent.so")
        self.assertEqual(set(symbols.split()), declared)

    def test_uses_nothing_of_linuxs_own(self) -> None:
        """The build has hidden all but POSIX. These are what glibc shows even so."""
        system_header = r"<(linux/|sys/(?!socket\.h)|(byteswap|endian|error|malloc)\.h)"
        name = r"\b(SOCK_(NONBLOCK|CLOEXEC)|MSG_(MORE|DONTWAIT)|TCP_(?!NODELAY)\w+|CLOCK_(?!MONOTONIC\b)\w+)"
        sources = [*SOURCE.glob("proto/**/*.[ch]"), *SOURCE.glob("client/lib/**/*.[ch]")]
        sources = [path for path in sources if path.parent.name != "sandbox"]  # not in libdetent
        self.assertTrue(sources)
        for path in sources:
            self.assertEqual(re.findall(f"{system_header}|{name}", path.read_text()), [], path)
