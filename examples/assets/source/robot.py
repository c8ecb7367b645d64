"""Writes the examples' robot: one skinned mesh, and five clips. Usage: robot.py FILE.glb"""

import json
import struct
import sys
from math import cos, pi, sin, sqrt

# Each joint's parent, and its place in the model at rest.
JOINTS = {
    "hips": (None, (0, 0.62, 0)),
    "chest": ("hips", (0, 0.76, 0)),
    "head": ("chest", (0, 1.2, 0)),
    "aerial": ("head", (0, 1.58, 0)),
}
for side, x in (("left", 1), ("right", -1)):
    JOINTS |= {
        f"{side} shoulder": ("chest", (0.33 * x, 1.08, 0)),
        f"{side} elbow": (f"{side} shoulder", (0.33 * x, 0.85, 0)),
        f"{side} hand": (f"{side} elbow", (0.33 * x, 0.62, 0)),
        f"{side} thigh": ("hips", (0.13 * x, 0.6, 0)),
        f"{side} knee": (f"{side} thigh", (0.13 * x, 0.34, 0)),
        f"{side} foot": (f"{side} knee", (0.13 * x, 0.1, 0)),
    }
NAMES = list(JOINTS)

MATERIALS = {
    "paint": {"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.27, 0.04, 1], "metallicFactor": 0, "roughnessFactor": 0.35}},
    "rubber": {"pbrMetallicRoughness": {"baseColorFactor": [0.03, 0.035, 0.045, 1], "metallicFactor": 0, "roughnessFactor": 0.5}},
    "steel": {"pbrMetallicRoughness": {"baseColorFactor": [0.75, 0.77, 0.8, 1], "roughnessFactor": 0.3}},
    "lamp": {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0.2, 0.9, 1]},
}
# For each material: vertices as (position, normal, joints, weights), and indices.
shapes = {name: ([], []) for name in MATERIALS}


def grid(material, rows, columns, vertex):
    """Adds a surface that is closed around y, from its top row down."""
    vertices, indices = shapes[material]
    first = len(vertices)
    vertices += [vertex(row / rows, 2 * pi * column / columns) for row in range(rows + 1) for column in range(columns)]
    for row in range(rows):
        for column in range(columns):
            a, b = (first + row * columns + it % columns for it in (column, column + 1))
            indices += [a, a + columns, b + columns, a, b + columns, b]


def blob(material, joint, center, radii, roundness=0.45, detail=10):
    """A superellipsoid: a ball at a roundness of 1, and nearly a box towards 0."""
    def power(value, exponent):
        return abs(value) ** exponent * (1 if value > 0 else -1) if abs(value) > 1e-9 else 0

    def vertex(down, around):
        def point(exponent):
            ring = power(sin(pi * down), exponent)
            return ring * power(sin(around), exponent), power(cos(pi * down), exponent), ring * power(cos(around), exponent)

        normal = [part / radius for part, radius in zip(point(2 - roundness), radii)]
        length = sqrt(sum(part * part for part in normal))
        position = [c + part * radius for c, part, radius in zip(center, point(roundness), radii)]
        return position, [part / length for part in normal], (NAMES.index(joint), 0, 0, 0), (255, 0, 0, 0)

    grid(material, detail, 2 * detail, vertex)


def hose(material, upper, lower, top, length, radius):
    """An upright tube that bends smoothly from one joint to another."""
    def vertex(down, around):
        weight = round(255 * min(max(2 * down - 0.5, 0), 1))
        position = top[0] + radius * sin(around), top[1] - length * down, top[2] + radius * cos(around)
        joints = NAMES.index(upper) * (weight < 255), NAMES.index(lower) * (weight > 0), 0, 0
        return position, (sin(around), 0, cos(around)), joints, (255 - weight, weight, 0, 0)

    grid(material, 8, 10, vertex)


blob("steel", "hips", (0, 0.63, 0), (0.2, 0.08, 0.13))
hose("rubber", "chest", "hips", (0, 0.8, 0), 0.14, 0.11)
blob("paint", "chest", (0, 0.96, 0), (0.27, 0.21, 0.18))
blob("lamp", "chest", (0.12, 1.03, 0.175), (0.035, 0.035, 0.015), 1, 6)
hose("rubber", "head", "chest", (0, 1.26, 0), 0.12, 0.06)
blob("paint", "head", (0, 1.39, 0), (0.24, 0.17, 0.19))
blob("rubber", "head", (0, 1.39, 0.16), (0.18, 0.1, 0.045))
hose("steel", "aerial", "head", (0, 1.74, 0), 0.2, 0.01)
blob("lamp", "aerial", (0, 1.76, 0), (0.035,) * 3, 1, 6)
for side, x in (("left", 1), ("right", -1)):
    blob("lamp", "head", (0.08 * x, 1.4, 0.2), (0.028, 0.042, 0.012), 1, 6)
    blob("steel", f"{side} shoulder", (0.32 * x, 1.08, 0), (0.08,) * 3, 1, 8)
    hose("rubber", f"{side} shoulder", f"{side} elbow", (0.33 * x, 1.08, 0), 0.46, 0.04)
    blob("paint", f"{side} hand", (0.33 * x, 0.59, 0), (0.06, 0.075, 0.07), 0.7, 8)
    hose("rubber", f"{side} thigh", f"{side} knee", (0.13 * x, 0.6, 0), 0.52, 0.05)
    blob("paint", f"{side} foot", (0.13 * x, 0.06, 0.04), (0.09, 0.06, 0.15), detail=8)

X, Y, Z = range(3)


def walk(phase):
    """Each joint's axis and angle, and how far the hips sink."""
    turns = {"chest": (Y, -0.12 * sin(phase)), "head": (Y, 0.1 * sin(phase)), "aerial": (X, 0.3 * sin(2 * phase))}
    for side, step in (("left", phase), ("right", phase + pi)):
        thigh, knee = -0.5 * sin(step), 0.9 * max(cos(step), 0) ** 2
        turns |= {
            f"{side} thigh": (X, thigh - knee / 3),
            f"{side} knee": (X, knee),
            f"{side} foot": (X, -0.7 * thigh - knee / 2),
            f"{side} shoulder": (X, 0.55 * sin(step)),
            f"{side} elbow": (X, -0.5 + 0.3 * sin(step)),
        }
    return turns, 0.5 * (1 - cos(0.5 * sin(phase)))


Pose = tuple[dict[str, tuple[int, float]], float]


def run(phase: float) -> Pose:
    """In step with the walk, so that the two can be blended."""
    turns = {"chest": (X, 0.25), "head": (X, -0.18), "aerial": (X, -0.4 + 0.3 * sin(2 * phase))}
    for side, step in (("left", phase), ("right", phase + pi)):
        thigh, knee = -0.95 * sin(step), 0.3 + 1.5 * max(cos(step + 0.4), 0) ** 2
        turns |= {
            f"{side} thigh": (X, thigh - knee / 3),
            f"{side} knee": (X, knee),
            f"{side} foot": (X, -0.3 * thigh - knee / 4),
            f"{side} shoulder": (X, 0.95 * sin(step)),
            f"{side} elbow": (X, -1.3 + 0.3 * sin(step)),
        }
    return turns, 0.04 * cos(2 * phase)


def jump(phase: float) -> Pose:
    legs = {"left thigh": (X, -1.0), "left knee": (X, 1.2), "right thigh": (X, 0.35), "right knee": (X, 0.8)}
    flap = 1.1 + 0.15 * sin(phase)
    return legs | {"left shoulder": (Z, flap), "right shoulder": (Z, -flap), "aerial": (X, -0.4)}, 0


def idle(phase):
    return {"head": (Y, 0.6 * sin(phase)), "chest": (Y, 0.15 * sin(phase)), "aerial": (Z, 0.2 * sin(3 * phase))}, 0


def wave(phase):
    arm = {"right shoulder": (Z, -2.0), "right elbow": (Z, -0.7 + 0.5 * sin(phase))}
    return arm | {"head": (Z, -0.12), "chest": (Z, -0.06), "aerial": (Z, 0.25 * sin(phase))}, 0


data, accessors, views = bytearray(), [], []


def accessor(code, items, **fields):
    width = len(items[0])
    packed = b"".join(struct.pack(f"<{width}{code}", *item) for item in items)
    views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
    data.extend(packed + bytes(-len(packed) % 4))
    shape = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
    component = {"B": 5121, "H": 5123, "f": 5126}[code]
    accessors.append({"bufferView": len(views) - 1, "count": len(items), "type": shape, "componentType": component, **fields})
    return len(accessors) - 1


def bounded(items):
    return accessor("f", items, min=[min(it) for it in zip(*items)], max=[max(it) for it in zip(*items)])


def primitive(material, name):
    vertices, indices = shapes[name]
    positions, normals, joints, weights = zip(*vertices)
    attributes = {
        "POSITION": bounded(positions),
        "NORMAL": accessor("f", normals),
        "JOINTS_0": accessor("B", joints),
        "WEIGHTS_0": accessor("B", weights, normalized=True),
    }
    return {"attributes": attributes, "indices": accessor("H", [(it,) for it in indices]), "material": material}


def clip(name, seconds, pose, keys=24):
    turns, sinks = zip(*(pose(2 * pi * key / keys) for key in range(keys + 1)))
    tracks = [("hips", "translation", [(0, JOINTS["hips"][1][Y] - sink, 0) for sink in sinks])]
    for joint in turns[0]:
        angles = [turn[joint] for turn in turns]
        tracks.append((joint, "rotation", [[sin(a / 2) * (axis == it) for it in range(3)] + [cos(a / 2)] for axis, a in angles]))
    times = bounded([(seconds * key / keys,) for key in range(keys + 1)])
    return {
        "name": name,
        "samplers": [{"input": times, "output": accessor("f", values)} for _, _, values in tracks],
        "channels": [{"sampler": at, "target": {"node": NAMES.index(it[0]), "path": it[1]}} for at, it in enumerate(tracks)],
    }


def node(name):
    parent, place = JOINTS[name]
    origin = JOINTS[parent][1] if parent else (0, 0, 0)
    children = [NAMES.index(child) for child in NAMES if JOINTS[child][0] == name]
    return {"name": name, "translation": [a - b for a, b in zip(place, origin)]} | ({"children": children} if children else {})


binds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, (x, y, z) in JOINTS.values()]
document = {
    "asset": {"version": "2.0"},
    "scene": 0,
    "scenes": [{"nodes": [0, len(NAMES)]}],
    "nodes": [node(name) for name in NAMES] + [{"name": "robot", "mesh": 0, "skin": 0}],
    "skins": [{"joints": list(range(len(NAMES))), "inverseBindMatrices": accessor("f", binds)}],
    "meshes": [{"primitives": [primitive(*it) for it in enumerate(MATERIALS)]}],
    "materials": [{"name": name} | fields for name, fields in MATERIALS.items()],
    "animations": [clip("Idle", 4, idle), clip("Walk", 1, walk), clip("Wave", 0.75, wave), clip("Run", 0.6, run), clip("Jump", 0.5, jump, 8)],
    "accessors": accessors,
    "bufferViews": views,
    "buffers": [{"byteLength": len(data)}],
}
text = json.dumps(document, separators=(",", ":")).encode()
text += b" " * (-len(text) % 4)
with open(sys.argv[1], "wb") as file:
    file.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(data)))
    file.write(struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data)
