"""Fails on an include cycle, a layer that reaches up, or a crowded folder. Give it the source files."""

import graphlib
import os
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path, PurePosixPath

# What each layer may use, besides itself and all that those may use. A file belongs to the longest
# path that fits. Tests may use anything.
LAYERS = {
    "proto/base": [],
    "proto/wire": ["proto/base"],
    "proto/json": ["proto/wire"],
    "proto/compact": ["proto/wire"],
    "proto/sandbox": ["proto/json"],
    "server/engine/geometry": [],
    "server/engine/control": ["server/engine/geometry"],
    "server/engine/physics": ["server/engine/geometry"],
    "server/engine/sim": ["server/engine/control", "server/engine/physics", "proto/compact"],
    "server/replicate": ["server/engine/sim"],
    "server/rules": ["server/engine/sim", "server/log", "proto/sandbox"],
    "server/scenes": ["server/rules"],
    "server/log": ["proto/json"],
    "server/net": ["proto/wire"],
    "server/page": [],
    "server/store": ["server/engine/sim", "server/log"],
    "server/host": ["server/net", "server/page", "server/replicate", "server/scenes", "server/store"],
    "server/agones": ["server/host"],
    "server/detentd": ["server/agones"],
    "client/lib/include": [],
    "client/lib/transport": ["client/lib/include", "proto/wire"],
    "client/lib/mirror": ["client/lib/include", "proto/compact"],
    "client/lib/timing": ["client/lib/mirror"],
    "client/lib/messages": ["client/lib/mirror"],
    "client/lib/session": ["client/lib/messages", "client/lib/timing", "client/lib/transport", "proto/json"],
    "client/lib/requests": ["client/lib/session"],
    "client/relay": ["client/lib/transport"],
    # The only client code that may use the engine. The rest sees just its public header.
    "client/predict": ["client/predict/lib/include", "client/lib/mirror", "server/engine/sim"],
    "client/predict/lib/include": ["client/lib/include"],
    "client/cli": ["client/lib/requests", "client/predict/lib/include", "client/relay", "proto/sandbox"],
    "client/examples": ["client/predict/lib/include"],
    "client/python": [],
    "client/web/src": [],
    "client/web": ["client/web/src"],
}

# System headers that only part of the tree may include: (the header, where, where not).
CONFINED = [
    (r"lua\.h|lualib\.h|lauxlib\.h", ("proto/sandbox/",), ()),
    (r"box2d/.*", ("server/engine/physics/", "tests/bench/floor/"), ()),
    (r"uv\.h|time\.h|pthread\.h|threads\.h|unistd\.h|sys/(socket|time)\.h|chrono|thread", ("",),
     ("server/engine/",)),
]

MAX_FILES = 16  # in one folder, with headers

INCLUDE = re.compile(r'^#\s*include\s*(["<])([^">]+)', re.M)
IMPORT = re.compile(r"""^(?:import|export)\s(?!type\b)(?:[^;'"]*\bfrom\s*)?['"](\.[^'"]*)""", re.M)


def layer_of(path):
    return max((layer for layer in LAYERS if path.startswith(layer + "/")), key=len, default=None)


def reach(layer):
    return {layer}.union(*map(reach, LAYERS[layer]))


def module_of(path):
    """A source and its header are one module."""
    return os.path.splitext(path)[0]


def folder_of(path):
    return os.path.dirname(path)


def resolve(path, header, by_name):
    """Of the project's files that an include could mean, the nearest that its layer may use."""
    def nearness(candidate):
        layer = layer_of(path)
        allowed = not layer or layer_of(candidate) in reach(layer)
        beside = candidate == f"{folder_of(path)}/{header}"
        return beside, allowed, len(os.path.commonpath([path, candidate]))

    found = [each for each in by_name[PurePosixPath(header).name] if each.endswith("/" + header)]
    return max(found, key=nearness, default=None)


def read_uses(texts, faults):
    """Yields each file with each of the project's that it includes or imports."""
    by_name = defaultdict(list)
    for path in texts:
        by_name[PurePosixPath(path).name].append(path)
    for path, text in texts.items():
        for bracket, header in INCLUDE.findall(text):
            if header.startswith("../"):
                faults.append(f"{path}: reaches into another folder for {header}; link its target instead")
            for pattern, inside, outside in CONFINED:
                misplaced = not path.startswith(inside) or path.startswith(outside)
                if bracket == "<" and misplaced and re.fullmatch(pattern, header):
                    faults.append(f"{path}: may not include <{header}>")
            if bracket == '"' and (used := resolve(path, header, by_name)):
                yield path, used
        for name in IMPORT.findall(text):
            used = os.path.normpath(f"{folder_of(path)}/{name}")
            yield from ((path, each) for each in (used, module_of(used) + ".ts") if each in texts)


def find_cycles(uses, node_of):
    graph = defaultdict(set)
    for path, used in uses:
        if node_of(path) != node_of(used):
            graph[node_of(path)].add(node_of(used))
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield "cycle: " + " -> ".join(cycle)
            graph[cycle[0]].remove(cycle[1])


def check(texts):
    """Returns the faults of a tree, given as each source file's path and text."""
    faults = []
    uses = list(read_uses(texts, faults))
    for path in texts:
        if not layer_of(path) and path.startswith(("server/", "client/", "proto/")):
            faults.append(f"{path}: is in no layer")
    for path, used in uses:
        if layer_of(path) and layer_of(used) not in reach(layer_of(path)):
            faults.append(f"{path}: {layer_of(path)} may not use {used}")
    faults += find_cycles(uses, module_of)
    faults += find_cycles([use for use in uses if not use[0].endswith((".ts", ".js"))], folder_of)
    for folder, count in Counter(map(folder_of, texts)).items():
        if count > MAX_FILES:
            faults.append(f"{folder}: has {count} source files; split it, to at most {MAX_FILES}")
    return faults


if __name__ == "__main__":
    found = check({path: Path(path).read_text() for path in sys.argv[1:]})
    sys.exit("\n".join(found) or None)
