import sys
from pathlib import Path

pytest_plugins = ["detent.pytest_plugin", "pytester"]

sys.path.append(str(Path(__file__).resolve().parents[2] / "client/examples/football"))
