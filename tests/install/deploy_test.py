"""The systemd unit, the Dockerfile, Compose, Prometheus and the bots' Job, checked with no daemon."""

import http.server
import json
import os
import re
import shutil
import socketserver
import ssl
import threading
import unittest
from pathlib import Path
from typing import Any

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


class Allocator(http.server.HTTPServer):
    """The Kubernetes API, as far as the Job uses it. It has no server ready at first."""

    def __init__(self, account: Path, address: str) -> None:
        super().__init__(("127.0.0.1", 0), Allocation)
        run("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=api",
            "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", account / "key", "-out", account / "ca.crt")
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(account / "ca.crt", account / "key")
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.game_server = address
        self.requests: list[tuple[str, str, Any]] = []


class Allocation(http.server.BaseHTTPRequestHandler):
    server: Allocator

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], request))
        host, port = self.server.game_server.split(":")
        ready = {"state": "Allocated", "ports": [{"name": "default", "port": int(port)}], "address": host}
        status = ready if len(self.server.requests) > 1 else {"state": "UnAllocated", "address": ""}
        reply = json.dumps(request | {"status": status}, indent=1).encode()
        self.send_response(201)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: Any) -> None:
        pass


def manifests(name: str) -> dict[str, Any]:
    return {each["kind"]: each for each in yaml.safe_load_all((DEPLOY / "agones" / name).read_text())}


class BotsJob(unittest.TestCase):
    def setUp(self) -> None:
        self.parts = manifests("bots.yaml")
        self.job = self.parts["Job"]["spec"]
        self.pod = self.job["template"]["spec"]
        self.fleet = manifests("fleet.yaml")["Fleet"]

    def test_it_fits_the_fleet_and_may_only_allocate(self) -> None:
        game = self.fleet["spec"]["template"]["spec"]["template"]["spec"]
        self.assertEqual(self.pod["containers"][0]["image"], game["containers"][0]["image"])
        self.assertEqual(self.pod["securityContext"], game["securityContext"])
        self.assertIn(game["volumes"][0], self.pod["volumes"])
        buffer = manifests("autoscaler.yaml")["FleetAutoscaler"]["spec"]["policy"]["buffer"]["bufferSize"]
        self.assertLessEqual(self.job["parallelism"], buffer)
        self.assertEqual(self.job["completions"], self.job["parallelism"])
        self.assertEqual(self.job["completionMode"], "Indexed")

        account, binding = self.parts["ServiceAccount"]["metadata"]["name"], self.parts["RoleBinding"]
        self.assertEqual(self.pod["serviceAccountName"], account)
        self.assertEqual(binding["subjects"], [{"kind": "ServiceAccount", "name": account}])
        self.assertEqual(binding["roleRef"]["name"], self.parts["Role"]["metadata"]["name"])
        self.assertEqual(self.parts["Role"]["rules"], [
            {"apiGroups": ["allocation.agones.dev"], "resources": ["gameserverallocations"],
             "verbs": ["create"]}])

    def run_container(self, container: Any, root: Path, *more: str, **variables: str) -> str:
        """Runs its command, with each of its mounts moved to the folder in `root` for that volume."""
        paths = {mount["mountPath"]: mount["name"] for mount in container["volumeMounts"]}
        paths |= {"/var/run/secrets/kubernetes.io/serviceaccount": "account", "/dev/termination-log": "log"}
        words = [re.sub("|".join(paths), lambda path: str(root / paths[path[0]]), word)
                 for word in container["command"] + container["args"]]
        variables |= {each["name"]: each["value"] for each in container.get("env", [])}
        return run(*words, *more, PATH=f"{release().prefix}/bin:{os.environ['PATH']}", no_proxy="*",
                   **variables)

    def test_its_pods_allocate_play_and_log_runs_that_merge(self) -> None:
        root = scratch()
        for name in ("account", *(volume["name"] for volume in self.pod["volumes"])):
            (root / name).mkdir()
        (root / "account/namespace").write_text("games")
        (root / "account/token").write_text("the-account")
        (root / "secret/secret").write_text("a secret that only this test knows of")
        brief = ("--worlds", "1", "--ramp", "0", "--warmup", "0", "--seconds", "0.1")
        with (server(release().prefix, "--secret-file", str(root / "secret/secret")) as address,
              Allocator(root / "account", address) as api, (root / "logs").open("w") as logs):
            threading.Thread(target=api.serve_forever, daemon=True).start()
            for index in range(self.job["completions"]):
                self.run_container(self.pod["initContainers"][0], root, KUBERNETES_SERVICE_HOST="127.0.0.1",
                                   KUBERNETES_SERVICE_PORT=str(api.server_port))
                logs.write(self.run_container(self.pod["containers"][0], root, *brief,
                                              JOB_COMPLETION_INDEX=str(index)))
            api.shutdown()

        path, authorization, request = api.requests[-1]
        self.assertEqual(len(api.requests), 3)
        self.assertEqual(path, "/apis/allocation.agones.dev/v1/namespaces/games/gameserverallocations")
        self.assertEqual(authorization, "Bearer the-account")
        self.assertEqual(request["spec"]["selectors"],
                         manifests("allocation.yaml")["GameServerAllocation"]["spec"]["selectors"])
        self.assertEqual([json.loads(line)["seed"] for line in (root / "logs").read_text().splitlines()],
                         ["1", "2"])
        report = json.loads(run(release().prefix / "bin/detent", "report", root / "logs", "--json"))
        self.assertEqual((report["runs"], report["clients"], report["errors"]), (2, 32, 0))


class Settings(unittest.TestCase):
    def test_every_variable_is_that_of_a_flag(self) -> None:
        flags = re.findall(r"^  --([a-z-]+)", run(release().prefix / "bin/detentd", "--help"), re.MULTILINE)
        known = {"DETENT_" + flag.upper().replace("-", "_") for flag in flags}
        for name in ("systemd/detent.service", "systemd/detent.env", "Dockerfile", "compose.yaml"):
            used = set(re.findall(r"DETENT_[A-Z_]+", (DEPLOY / name).read_text()))
            self.assertTrue(used, name)
            self.assertEqual(used - known, set(), name)
