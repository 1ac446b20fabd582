#!/usr/bin/python3
"""Draws the manual's plots beside this file, from `detentd simulate` and the benchmark's figures.json.

Usage: draw.py PATH_TO_DETENTD
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

TICK_RATE = 60  # Hz, in every scene used here
KM_H = 3.6  # in 1 m/s
RPM = 30 / math.pi  # in 1 rad/s
STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "detent",
}
TARGET_LINE = {"color": "0.5", "linestyle": ":", "linewidth": 1}

Body = dict[str, Any]
Run = list[tuple[float, dict[str, Body]]]  # seconds, and the bodies by name
Curve = tuple[list[float], list[float]]
Estimate = dict[str, float]  # "value", and perhaps "low", "high" and "target"


def simulate(detentd: str, scene: str, seconds: int, every: int = 1, without: Iterable[str] = ()) -> Run:
    commands = "".join(json.dumps({"destroyBody": {"body": name}}) + "\n" for name in without)
    words = [detentd, "simulate", scene, "--ticks", str(seconds * TICK_RATE), "--every", str(every)]
    if commands:
        words += ["--commands", "-"]
    output = subprocess.run(words, input=commands, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [(state["tick"] / TICK_RATE, {body["name"]: body for body in state["bodies"]})
            for state in map(json.loads, output.splitlines())]


def trace(run: Run, name: str, measure: Callable[[Body], float]) -> Curve:
    return [time for time, _ in run], [measure(bodies[name]) for _, bodies in run]


def from_rest(curve: Curve) -> Curve:
    """Adds tick 0, which `simulate` does not print."""
    return [0, *curve[0]], [0, *curve[1]]


def peaks(curve: Curve) -> Curve:
    """The maxima. Each is the top of a parabola through three samples, as it falls between them."""
    times, values = curve
    tops: Curve = [], []
    for time, before, at, after in zip(times[1:], values, values[1:], values[2:]):
        if before < at >= after:
            tops[0].append(time)
            tops[1].append(at + (after - before) ** 2 / (8 * (2 * at - before - after)))
    return tops


def angle_methods(detentd: str) -> Figure:
    titles = {
        "braking": "braking (the default)\nmaxAcceleration 20",
        "teleport": "teleport\nmaxSpeed 3",
        "constantTorque": "constantTorque\nmaxAcceleration 20",
        "lookAheadTorque": "lookAheadTorque\nlookAhead 0.15",
        "lookAheadImpulse": "lookAheadImpulse\nlookAhead 0.15",
        "clampedImpulse": "lookAheadImpulse\nchange 0.333",
    }
    run = simulate(detentd, "methods", 3)
    figure = Figure(figsize=(8, 4.8))
    grid = figure.subplots(2, 3, sharex=True, sharey=True)
    for axes, (name, title) in zip(grid.flat, titles.items()):
        axes.axhline(90, **TARGET_LINE)
        # Angles wrap at 180°, which a swing can just pass.
        axes.plot(*from_rest(trace(run, name, lambda body: (math.degrees(body["angle"]) + 90) % 360 - 90)))
        axes.set(title=title, xlim=(0, 3), yticks=range(0, 181, 45))
    grid[0, 0].text(3, 98, "target", color="0.4", horizontalalignment="right")
    figure.suptitle("A turn from 0° to 90° by each method")
    figure.supxlabel("Time (s)", fontsize="medium")
    figure.supylabel("Angle (degrees)", fontsize="medium")
    return figure


def velocity_methods(detentd: str) -> Figure:
    lines = {
        "impulse": ("impulse (the default), maxAcceleration 5", "-"),
        "set": ("set", "-"),
        "force": ("force, maxAcceleration 20", "--"),
    }
    run = simulate(detentd, "methods", 1)
    figure = Figure(figsize=(8, 3.4))
    axes = figure.subplots()
    axes.axhline(2, label="target", **TARGET_LINE)
    for name, (label, style) in lines.items():
        speeds = trace(run, name, lambda body: math.hypot(body["velocity"]["x"], body["velocity"]["y"]))
        axes.plot(*from_rest(speeds), style, label=label)
    axes.set(xlabel="Time (s)", ylabel="Speed (m/s)", xlim=(0, 1), ylim=(0, 2.2))
    axes.legend(loc="lower right")
    figure.suptitle("From rest to 2 m/s by each method, against a damping of 5/s")
    return figure


def amplitudes(run: Run, name: str, anchor_x: float, anchor_y: float) -> Curve:
    """In degrees, against minutes."""
    def swing(body: Body) -> float:
        return math.degrees(math.atan2(body["position"]["x"] - anchor_x, anchor_y - body["position"]["y"]))

    times, tops = peaks(trace(run, name, swing))
    return [time / 60 for time in times], tops


def pendulum(detentd: str) -> Figure:
    others = "trap1", "trap2", "trap3", "trap4", "runner"
    run = simulate(detentd, "pendulums", 3600, every=6, without=others)
    figure = Figure(figsize=(8, 3.4))
    whole, close = figure.subplots(1, 2, sharex=True)
    for name, anchor_x, style in ("sustained", -11, "-"), ("driven", -6, "--"):
        minutes, degrees = amplitudes(run, name, anchor_x, 6)
        for axes in whole, close:  # Every 20th swing is enough for a level line.
            axes.plot(minutes[::20], degrees[::20], style, label=name)
    whole.plot(*amplitudes(run, "plain", -16, 6), label="plain revolute joint")
    whole.set(title="All three", xlabel="Time (minutes)", ylabel="Amplitude (degrees)", ylim=(0, 65))
    whole.legend(loc="center right")
    close.set(title="Close up, 60° ± 0.1°", xlabel="Time (minutes)", xlim=(0, 60), ylim=(59.9, 60.1))
    figure.suptitle("A 2 m pendulum released at 60°, over an hour at 60 Hz")
    return figure


def launch(detentd: str) -> Figure:
    scene = {"vehicles": [{"name": "car", "preset": "reference"}], "drives": [{"body": "car", "throttle": 1}]}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        run = simulate(detentd, file.name, 20)
    figure = Figure(figsize=(8, 5.6))
    speed, revs, gear = figure.subplots(3, sharex=True, height_ratios=[3, 2, 1.3])
    speeds = trace(run, "car", lambda body: float(body["velocity"]["x"]) * KM_H)
    speed.plot(*from_rest(speeds), label="Detent")
    physx = {"10 m/s": (2.67, 10 * KM_H), "100 km/h": (9.13, 100)}
    speed.plot(*zip(*physx.values()), "o", label="PhysX 4.1.2, measured")
    for name, point in physx.items():
        speed.annotate(f"{name} at {point[0]} s", point, (6, -12), textcoords="offset points", color="0.4")
    speed.set(ylabel="Speed (km/h)", ylim=(0, None))
    speed.legend(loc="lower right")
    revs.plot(*from_rest(trace(run, "car", lambda body: float(body["vehicle"]["engineSpeed"]) * RPM)))
    revs.set(ylabel="Engine speed (rpm)", ylim=(0, None))
    times, gears = trace(run, "car", lambda body: int(body["vehicle"]["gear"]))
    gear.step(times, gears, where="post")
    gear.set(xlabel="Time (s)", ylabel="Gear", xlim=(0, 20), yticks=sorted(set(gears)))
    figure.align_ylabels()
    figure.suptitle("The reference preset from rest at full throttle, top-down")
    return figure


def draw_estimates(axes: Axes, rows: dict[str, Estimate], colors: list[str]) -> None:
    """A bar for each, from the top down, with its interval if it has one."""
    values = [row["value"] for row in rows.values()]
    below = [row["value"] - row.get("low", row["value"]) for row in rows.values()]
    above = [row.get("high", row["value"]) - row["value"] for row in rows.values()]
    axes.barh(list(rows), values, 0.65, color=colors, xerr=[below, above], error_kw={"linewidth": 1})
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0)


def performance(_detentd: str) -> Figure:
    figures = json.loads(Path(__file__).with_name("figures.json").read_text())
    arena, shooter = figures["arena"], figures["shooter"]

    def cost(benchmark: dict[str, Estimate], *names: str) -> Estimate:
        rows = [benchmark[f"{name}: CPU, ms per world-second"] for name in names]
        return min(rows, key=itemgetter("value"))

    def worst(benchmark: str) -> Estimate:
        judged: list[Estimate] = [row for row in figures[benchmark].values() if "target" in row]
        return max(judged, key=lambda row: row["value"] / row["target"])

    costs = {
        "Arena: floor": cost(arena, "floor"),
        "Arena: Detent": cost(arena, "Detent"),
        "Arena: peer": cost(arena, "peer", "16-bit peer"),
        "Shooter: Detent": cost(shooter, "Detent"),
        "Shooter: peer": cost(shooter, "peer", "16-bit peer"),
    }
    targets = {
        "Arena CPU ÷ floor": arena["CPU, over the floor's"],
        "Arena CPU ÷ peer": arena["CPU, over the peer's"],
        "Controllers, worst": worst("control"),
        "Shooter CPU ÷ arena": shooter["CPU, over the arena's"],
        "Shooter CPU ÷ peer": shooter["CPU, over the peer's"],
        "Bytes per moving body": figures["bytes"]["bytes per moving body"],
        "Shooter bytes ÷ peer": shooter["bytes per client, over the peer's"],
        "Memory, arenas": figures["memory"]["arenas: peak memory, MB"],
        "Memory, shooters": figures["memory"]["shooters: peak memory, MB"],
        "Growth, worst": worst("growth"),
    }
    shares = {name: {key: number / row["target"] for key, number in row.items()}
              for name, row in targets.items()}

    figure = Figure(figsize=(8, 3.6))
    left, right = figure.subplots(1, 2)
    draw_estimates(left, costs, ["C0" if "Detent" in name else "0.7" for name in costs])
    left.set(title="CPU with 16 worlds", xlabel="ms per world-second")
    draw_estimates(right, shares, ["C0" if row["value"] <= 1 else "C1" for row in shares.values()])
    right.axvline(1, **TARGET_LINE)
    right.set(title="Against the targets", xlabel="Measured ÷ target; over 1 is not met")
    figure.suptitle("Shorter is better. Black lines are 95% confidence intervals")
    return figure


PLOTS = {
    "angle-methods": angle_methods,
    "velocity-methods": velocity_methods,
    "pendulum": pendulum,
    "launch": launch,
    "performance": performance,
}


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    matplotlib.rcParams.update(STYLE)
    for name, draw in PLOTS.items():
        path = Path(__file__).with_name(f"{name}.svg")
        draw(sys.argv[1]).savefig(path, facecolor="white", metadata={"Creator": None, "Date": None})


if __name__ == "__main__":
    main()
