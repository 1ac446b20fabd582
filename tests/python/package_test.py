"""The package as a user gets it, installed outside the checkout with no network and no protoc."""

import os
import re
import shutil
import subprocess
import sys
import venv

import pytest

from support import PACKAGE, SOURCE, TIMEOUT

EXAMPLE = """\
def test_turn(detent):
    world = detent.create_world({"bodies": [{"name": "arm", "shapes": [{"box": {"width": 2, \
"height": 0.2}}]}]}, paused=True)
    world.set_target_angle("arm", angle=1.0)
    world.step(120)
    assert abs(world.body("arm").angle - 1.0) < 1e-3
"""
TYPED = """\
import detent
world = detent.connect().create_world("arena")
angle: float = world.body("arm").angle + world.query(point=(0, 0))[0].distance
world.set_target_angle("arm", angel=1.0)
world.spawn(type="fixed")
"""


def run(*command, cwd, env=None, status=0):
    result = subprocess.run(command, cwd=cwd, env=env, timeout=TIMEOUT, text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT)
    assert result.returncode == status, result.stdout
    return result.stdout


def python_blocks(page):
    return re.findall(r"```python\n(def test_.*?)```", (SOURCE / page).read_text(), re.S)


@pytest.mark.parametrize("source", ["wheel", "folder", "git"])
def test_it_installs_and_the_example_passes(source, tmp_path):
    checkout, work, programs = tmp_path / "checkout", tmp_path / "work", tmp_path / "venv/bin"
    shutil.copytree(PACKAGE, checkout / "client/python", ignore=shutil.ignore_patterns("build", "*.egg-info"))
    venv.create(tmp_path / "venv", system_site_packages=True, symlinks=True)  # for protobuf, pip and pytest
    for name in "detentd", "git":
        (programs / name).symlink_to(shutil.which(name))
    user = {"PATH": str(programs), "HOME": str(tmp_path)}
    python, offline = programs / "python", ["--no-index", "--no-build-isolation"]

    target = "./client/python"
    if source == "wheel":
        run(python, "-m", "pip", "wheel", *offline, "--no-deps", "-w", tmp_path, target,
            cwd=checkout, env=user)
        [target] = tmp_path.glob("detent-*-py3-none-any.whl")
    elif source == "git":
        for words in "init", "add --all", "-c user.name=Test -c user.email=test@example.com commit -m Test":
            run("git", *words.split(), cwd=checkout, env=user)
        target = f"git+{checkout.as_uri()}#subdirectory=client/python"
    run(python, "-m", "pip", "install", *offline, target, cwd=checkout, env=user)
    shutil.rmtree(checkout)

    work.mkdir()
    (work / "test_turn.py").write_text(EXAMPLE)
    assert "1 passed" in run(python, "-m", "pytest", "--basetemp", tmp_path / "temp", cwd=work, env=user)
    if source == "wheel":
        (work / "typed.py").write_text(TYPED)
        errors = run(python, "-m", "mypy", "typed.py", cwd=work, env=user, status=1)
        assert re.findall(r"(\d+): error", errors) == ["4", "5"]


def test_the_manuals_tests_pass(pytester):
    blocks = [block for page in ("README.md", "docs/testing.md", "client/python/README.md")
              for block in python_blocks(page)]
    assert EXAMPLE in blocks
    pytester.makepyfile(**{f"test_{i}": block for i, block in enumerate(blocks)})
    pytester.runpytest_inprocess("-p", "detent.pytest_plugin").assert_outcomes(passed=len(blocks))


def test_what_is_generated_is_up_to_date(tmp_path):
    run(sys.executable, PACKAGE / "generate.py", tmp_path, cwd=tmp_path)
    stale = [file.name for file in tmp_path.iterdir()
             if file.read_bytes() != (PACKAGE / "detent/generated" / file.name).read_bytes()]
    assert not stale, "the schema has changed: run ./dev generate"


def test_it_has_the_projects_version():
    [version] = re.findall(r"project\(detent VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())
    assert f'\nversion = "{version}"\n' in (PACKAGE / "pyproject.toml").read_text()


def test_a_program_can_also_have_its_own_code_from_protoc(tmp_path):
    run("protoc", f"-I{SOURCE}/proto", f"--python_out={tmp_path}", *SOURCE.glob("proto/detent/v1/*.proto"),
        cwd=tmp_path)
    program = "import detent.v1.protocol_pb2 as pb, detent; print(pb.Step(ticks=3).ticks, detent.Vec2(1, 2))"
    assert run(sys.executable, "-c", program, cwd=tmp_path, env=os.environ) == "3 Vec2(x=1, y=2)\n"
