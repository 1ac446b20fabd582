"""The systemd unit, the Dockerfile, the Compose file and Prometheus's settings, checked with no daemon."""

import json
import re
import shutil
import socketserver
import threading
import unittest
from pathlib import Path

import yaml
from release import SOURCE, release, run, scratch, server

DEPLOY = SOURCE / "deploy"


class Unit(unittest.TestCase):
    def setUp(self) -> None:
        self.root = scratch() / "root"
        shutil.copytree(release().root, self.root, symlinks=True)
        shutil.copy("/bin/sh", self.root / "usr/bin")
        self.unit = self.root / "usr/lib/systemd/system/detent.service"
        for name in ("basic", "sysinit", "shutdown"):
            self.unit.with_name(f"{name}.target").write_text("[Unit]\nDefaultDependencies=no\n")

    def verify(self) -> None:
        # Most mistakes get only a warning, and status 0.
        self.assertEqual(run("systemd-analyze", "verify", "--man=no", f"--root={self.root}", self.unit), "")

    def test_systemd_finds_nothing_to_say(self) -> None:
        self.verify()

    def test_systemd_would_find_a_mistake(self) -> None:
        text = self.unit.read_text()
        mistakes = {"ProtectHome=": "ProtectHoem=", "=strict": "=strictly", "=detentd": "=detented"}
        for right, wrong in mistakes.items():
            self.unit.write_text(text.replace(right, wrong))
            with self.assertRaisesRegex(AssertionError, wrong.strip("=")):
                self.verify()

    def test_its_exposure_is_at_most_1_5_out_of_10(self) -> None:
        run("systemd-analyze", "security", "--offline=yes", "--threshold=15", self.unit)


class Unhealthy(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.1 503 Service Unavailable\r\n\r\n")


class Container(unittest.TestCase):
    def test_the_health_check_passes_for_a_server_and_fails_on_503(self) -> None:
        dockerfile = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "")
        [command] = map(json.loads, re.findall(r"^HEALTHCHECK .* CMD (.*)", dockerfile, re.MULTILINE))
        with server(release().root / "usr") as address:
            run(*command, DETENT_LISTEN=address)
        with socketserver.TCPServer(("127.0.0.1", 0), Unhealthy) as sick:
            threading.Thread(target=sick.handle_request, daemon=True).start()
            with self.assertRaisesRegex(AssertionError, r"exited with 1:\n$"):
                run(*command, DETENT_LISTEN=f"127.0.0.1:{sick.server_address[1]}")

    def test_compose_accepts_its_file(self) -> None:
        folder = scratch() / "deploy"
        shutil.copytree(DEPLOY, folder, ignore=shutil.ignore_patterns("secrets"))
        (folder / "secrets").mkdir()
        for name in ("secret", "metrics-token"):
            (folder / "secrets" / name).touch()
        self.assertEqual(run("docker-compose", "--file", folder / "compose.yaml", "config", "--quiet"), "")

    def test_promtool_accepts_the_files_that_compose_gives_prometheus(self) -> None:
        service = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["prometheus"]
        folder = scratch()
        for source, target, *_ in (volume.split(":") for volume in service["volumes"]):
            if source.startswith("./"):
                shutil.copy(DEPLOY / source, folder / Path(target).relative_to("/etc/prometheus"))
        for secret in service["secrets"]:
            (folder / Path(secret["target"]).relative_to("/etc/prometheus")).touch()
        report = run("promtool", "check", "config", folder / "prometheus.yml")
        self.assertRegex(report, r"[1-9]\d* rules found")


class Settings(unittest.TestCase):
    def test_every_variable_is_that_of_a_flag(self) -> None:
        flags = re.findall(r"^  --([a-z-]+)", run(release().prefix / "bin/detentd", "--help"), re.MULTILINE)
        known = {"DETENT_" + flag.upper().replace("-", "_") for flag in flags}
        for name in ("systemd/detent.service", "systemd/detent.env", "Dockerfile", "compose.yaml"):
            used = set(re.findall(r"DETENT_[A-Z_]+", (DEPLOY / name).read_text()))
            self.assertTrue(used, name)
            self.assertEqual(used - known, set(), name)
