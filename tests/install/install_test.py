"""What `cmake --install` and the Debian package give, used from outside any checkout."""

import gzip
import http.client
import json
import re
import shlex
import shutil
import unittest
from pathlib import Path

from release import SOURCE, TIMEOUT, release, run, scratch, server

EXAMPLE = SOURCE / "client/examples/drive.c"
PREDICTING_EXAMPLE = SOURCE / "client/examples/predict.c"


class FromAClone(unittest.TestCase):
    prefix: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.prefix = release().prefix

    def pkg_config(self, *options: str, package: str = "detent") -> list[str]:
        folder = str(self.prefix / "lib/pkgconfig")
        return shlex.split(run("pkg-config", *options, package, PKG_CONFIG_LIBDIR=folder))

    def assert_drives_a_body(self, program: Path, library_path: str = "") -> None:
        with server(self.prefix, "--scene", "arena") as address:
            def x_by_name() -> dict[str, float]:
                state = run(self.prefix / "bin/detent", "--server", address, "state", "arena", "--json")
                return {body.get("name"): body["position"]["x"] for body in json.loads(state)["bodies"]}

            before = x_by_name()
            body = run(program, address, "arena", LD_LIBRARY_PATH=library_path).split()[0]
            self.assertGreater(x_by_name()[body], before[body] + 1.99)

    def test_a_program_links_through_pkg_config_and_drives_a_body(self) -> None:
        folder = scratch()
        shutil.copy(EXAMPLE, folder)
        run("cc", "drive.c", *self.pkg_config("--cflags", "--libs"), "-o", "drive", cwd=folder)
        self.assert_drives_a_body(folder / "drive", self.pkg_config("--variable=libdir")[0])

    def test_a_program_links_through_find_package_and_drives_a_body(self) -> None:
        folder = scratch()
        shutil.copy(EXAMPLE, folder)
        shutil.copy(PREDICTING_EXAMPLE, folder)
        shutil.copy(SOURCE / "tests/install/consumer/CMakeLists.txt", folder)
        run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=folder)
        run("cmake", "--build", "build", cwd=folder)
        self.assertIn(str(self.prefix / "lib/libdetent.so.0"), run("ldd", folder / "build/drive"))
        self.assert_drives_a_body(folder / "build/drive")
        self.assert_drives_a_body(folder / "build/predict")

    def test_a_program_that_predicts_links_through_pkg_config(self) -> None:
        folder = scratch()
        flags = self.pkg_config("--cflags", "--libs", package="detent-predict")
        run("cc", PREDICTING_EXAMPLE, *flags, "-o", "predict", cwd=folder)
        self.assertIn("libdetent-predict.so.0", run("objdump", "--private-headers", folder / "predict"))
        self.assert_drives_a_body(folder / "predict", self.pkg_config("--variable=libdir")[0])

    def test_the_predictor_exports_nothing_that_could_replace_a_games_box2d_or_libm(self) -> None:
        header = re.sub(r"//.*", "", (self.prefix / "include/detent_predict.h").read_text())
        symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols",
                      self.prefix / "lib/libdetent-predict.so")
        self.assertEqual(set(symbols.split()), set(re.findall(r"\b(detent_\w+)\(", header)))

    def test_the_server_has_the_viewer(self) -> None:
        with server(self.prefix) as address:
            connection = http.client.HTTPConnection(address, timeout=TIMEOUT)
            self.addCleanup(connection.close)
            connection.request("GET", "/")
            self.assertIn(b"<canvas", connection.getresponse().read())
            connection.request("GET", "/predictor.js")
            self.assertIn(b"export const engine", gzip.decompress(connection.getresponse().read()))

    def test_the_schema_is_whole_and_compiles(self) -> None:
        folder = Path(self.pkg_config("--variable=protodir")[0])
        names = [path.relative_to(SOURCE / "proto") for path in SOURCE.glob("proto/**/*.proto")]
        run("protoc", f"--python_out={scratch()}", *names, cwd=folder)

    def assert_page_has(self, program: str, helps: list[str]) -> None:
        [path] = self.prefix.glob(f"share/man/man1/{program}.1*")
        source = scratch() / "page"
        source.write_text(run("zcat", "--force", path))
        self.assertEqual(run("groff", "-k", "-man", "-ww", "-z", source), "")
        page = " ".join(run("groff", "-k", "-man", "-Tutf8", "-P-cbou", "-rLL=500n", source).split())
        for line in "".join(helps).splitlines():
            words = " ".join(re.sub(r"^(Usage:|Exit status:|[A-Z][^.]*:$)", "", line).split())
            self.assertTrue(words in page, f"{program}(1) lacks: {words}")

    def test_the_servers_man_page_has_every_line_of_its_help(self) -> None:
        self.assert_page_has("detentd", [run(self.prefix / "bin/detentd", "--help")])

    def test_the_clients_man_page_has_every_line_of_every_verbs_help(self) -> None:
        overview = run(self.prefix / "bin/detent", "--help")
        verbs = [line.split()[0] for line in overview.split("Verbs:\n")[1].split("\n\n")[0].splitlines()]
        self.assertIn("turn", verbs)
        helps = [run(self.prefix / "bin/detent", verb, "--help") for verb in verbs]
        self.assert_page_has("detent", [overview, *helps])


class FromThePackage(FromAClone):
    @classmethod
    def setUpClass(cls) -> None:
        cls.prefix = release().root / "usr"

    def test_the_optimised_build_gives_no_warning(self) -> None:
        self.assertNotRegex(release().build_log, r"\bwarning:|CMake Warning")

    def test_it_depends_on_the_package_of_every_library_that_is_linked(self) -> None:
        field = run("dpkg-deb", "--field", release().deb, "Depends")
        depends = {item.split()[0] for item in field.split(",")}
        binaries = [*self.prefix.glob("bin/*"), *self.prefix.glob("lib/*.so")]
        libraries = set(re.findall(r"NEEDED +(\S+)", run("objdump", "--private-headers", *binaries)))
        self.assertIn("libuv.so.1", libraries)
        for library in libraries - {"libdetent.so.0"}:
            found = run("dpkg-query", "--search", f"*/{library}")
            owners = {line.split(":")[0] for line in found.splitlines()}
            self.assertTrue(owners & depends, f"{library} is from {owners}, which is not in {depends}")

    def test_it_has_the_licence_and_settings_that_an_upgrade_keeps(self) -> None:
        self.assertEqual((self.prefix / "share/doc/detent/copyright").read_text(),
                         (SOURCE / "LICENSE").read_text())
        self.assertIn("Apache License", (self.prefix / "share/doc/detent/copyright-viewer").read_text())
        self.assertIn("Erin Catto", (self.prefix / "share/doc/detent/copyright-predictor").read_text())
        settings = [f"/{path.relative_to(release().root)}" for path in release().root.glob("etc/*/*")]
        self.assertEqual(settings, ["/etc/detent/detent.env"])
        self.assertEqual(run("dpkg-deb", "--info", release().deb, "conffiles").split(), settings)
