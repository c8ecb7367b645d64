"""Writes explorer's heightmap and models into the folder named: an island, its ruin, trees and a gem."""

import json
import random
import struct
import sys
import zlib
from math import cos, hypot, pi, sin, tau
from pathlib import Path

Point = tuple[float, float, float]
Shape = tuple[list[Point], list[int]]
# A shape's name, a colour's name, a centre, a size, and a turn about y.
Piece = tuple[str, str, Point, Point, float]

# These must agree with explorer/island.ron: the terrain's side, its height, and how far it is sunk.
SIDE, HEIGHT, SUNK = 192.0, 48.0, 6.0
POINTS = 129
COLOURS = {
    "stone 0": (0.62, 0.5, 0.36),
    "stone 1": (0.54, 0.43, 0.31),
    "stone 2": (0.68, 0.57, 0.43),
    "stone 3": (0.47, 0.39, 0.3),
    "moss": (0.34, 0.38, 0.18),
    "mortar": (0.16, 0.12, 0.09),
    "marble": (0.78, 0.71, 0.6),
    "tile": (0.08, 0.3, 0.34),
    "rock": (0.27, 0.27, 0.28),
    "bark": (0.17, 0.09, 0.05),
    "leaf 0": (0.05, 0.2, 0.08),
    "leaf 1": (0.1, 0.26, 0.06),
    "grass": (0.2, 0.38, 0.06),
    "petal 0": (0.9, 0.88, 0.8),
    "petal 1": (0.95, 0.6, 0.05),
    "leaf 2": (0.6, 0.25, 0.04),
}
dice = random.Random(4)


def ease(start: float, end: float, value: float) -> float:
    t = min(max((value - start) / (end - start), 0.0), 1.0)
    return t * t * (3 - 2 * t)


def swell(x: float, z: float) -> float:
    """Rolling noise, from about -1 to 1."""
    waves = (sin(x * cos(2.4 * n) * 1.6**n + n * n + 1.3 * sin(z * 1.5**n + n)) / 1.7**n for n in range(5))
    return sum(waves) / 1.6


def height(x: float, z: float) -> float:
    """A level top for the ruin, a hill beside it, a lake around both, and then mountains."""
    out = hypot(x, z - 2)
    shore = out + 2.5 * swell(x / 9, z / 9)
    island = -5 * ease(20, 42, shore) + 0.5 * ease(13, 19, out) * swell(x / 4, z / 4)
    hill = 3.2 * ease(9, 0.5, hypot(x - 17, z - 3))
    return island + hill + ease(48, 88, shore) * (19 + 10 * swell(x / 13 + 5, z / 13))


def lathe(sides: int, rings: list[tuple[float, float]]) -> Shape:
    """A closed solid around y, from each ring's radius and height, bottom first."""
    turns = [tau * (side + 0.5) / sides for side in range(sides)]
    points = [(radius * sin(turn), y, radius * cos(turn)) for radius, y in rings for turn in turns]
    top, corners = len(points) - sides, []
    for side in range(1, sides - 1):
        corners += [0, side + 1, side] * (rings[0][0] > 0) + [top, top + side, top + side + 1] * (rings[-1][0] > 0)
    for a in range(top):
        b, ring = a - a % sides + (a + 1) % sides, a // sides
        corners += [a, b, b + sides] * (rings[ring][0] > 0) + [a, b + sides, a + sides] * (rings[ring + 1][0] > 0)
    return points, corners


SHAPES = {
    "box": lathe(4, [(0.5**0.5, -0.5), (0.5**0.5, 0.5)]),
    "drum": lathe(12, [(0.5, -0.5), (0.5, 0.5)]),
    "cone": lathe(7, [(0.5, -0.5), (0, 0.5)]),
    "blade": lathe(3, [(0.5, -0.5), (0, 0.5)]),
    "lump": lathe(6, [(0.3, -0.5), (0.5, -0.1), (0.44, 0.25), (0.2, 0.5)]),
    "gem": lathe(6, [(0, -0.5), (0.5, 0.18), (0.28, 0.5)]),
}


def box(colour: str, low: Point, high: Point) -> Piece:
    (ax, ay, az), (bx, by, bz) = low, high
    return "box", colour, ((ax + bx) / 2, (ay + by) / 2, (az + bz) / 2), (bx - ax, by - ay, bz - az), 0


def cuts(start: float, end: float, size: float, shift: float = 0) -> list[tuple[float, float]]:
    """Splits a length into about equal spans, with a joint between each two."""
    count = max(round((end - start) / size), 1)
    inner = [start + (end - start) * (n - shift) / count for n in range(1, count + (shift > 0 and count > 1))]
    return list(zip([start] + [it + 0.012 for it in inner], [it - 0.012 for it in inner] + [end]))


def masonry(low: Point, high: Point, size: Point = (1.3, 0.6, 1.3)) -> list[Piece]:
    """The outer stones of a block, in courses, around a dark core that shows in the joints."""
    pieces = [box("mortar", (low[0] + 0.02, low[1] + 0.02, low[2] + 0.02), (high[0] - 0.02, high[1] - 0.02, high[2] - 0.02))]
    for course, (y0, y1) in enumerate(cuts(low[1], high[1], size[1])):
        for x0, x1 in cuts(low[0], high[0], size[0], course % 2 / 2):
            for z0, z1 in cuts(low[2], high[2], size[2], course % 2 / 2):
                if y1 == high[1] or x0 == low[0] or x1 == high[0] or z0 == low[2] or z1 == high[2]:
                    colour = "moss" if dice.random() < 0.07 else f"stone {dice.randrange(4)}"
                    pieces.append(box(colour, (x0, y0, z0), (x1, y1, z1)))
    return pieces


def column(x: float, z: float, floor: float, drums: int) -> list[Piece]:
    """Four drums make a whole column, 3 m tall."""
    pieces = [box("marble", (x - 0.42, floor, z - 0.42), (x + 0.42, floor + 0.2, z + 0.42))]
    for n in range(drums):
        width = 0.66 - 0.03 * n
        pieces.append(("drum", "marble", (x, floor + 0.525 + 0.65 * n, z), (width, 0.65, width), dice.random()))
    return pieces + [box("tile", (x - 0.4, floor + 2.8, z - 0.4), (x + 0.4, floor + 3, z + 0.4))] * (drums == 4)


def tree(x: float, z: float, size: float) -> list[Piece]:
    y, turn = height(x, z), dice.random()
    trunk: Piece = ("drum", "bark", (x, y + size, z), (0.36 * size, 3 * size, 0.36 * size), turn)
    if dice.random() < 0.3:
        return [trunk, ("lump", "leaf 2", (x, y + 3.6 * size, z), (3.2 * size, 2.8 * size, 3.2 * size), turn)]
    leaf, tiers = f"leaf {dice.randrange(2)}", [(3.1, 2.9), (4.2, 2.2), (5.2, 1.5)]
    return [trunk] + [("cone", leaf, (x, y + up * size, z), (wide * size, 2.1 * size, wide * size), turn + up) for up, wide in tiers]


def ruin() -> list[Piece]:
    pieces = masonry((-6, -0.2, -10), (6, 1, 2), (1.5, 0.6, 1.5))
    for step in range(3):
        pieces += masonry((-3, -0.2, 2 + step / 2), (3, 0.75 - step / 4, 2.5 + step / 2), (1.5, 1, 1))
    # The hall, with a door in front.
    for x0, z0, x1, z1 in (-4.5, -9.5, 4.5, -8.9), (-4.5, -8.9, -3.9, -3.1), (3.9, -8.9, 4.5, -3.1), (-4.5, -3.1, -1, -2.5), (1, -3.1, 4.5, -2.5):
        pieces += masonry((x0, 1, z0), (x1, 4, z1))
    pieces += [box("tile", (-1.3, 3.4, -3.15), (1.3, 4, -2.45))]
    pieces += masonry((-4.5, 4, -9.5), (4.5, 4.4, -2.5), (1.8, 1, 1.8))
    # The stairs to the roof, and the tower across the gap.
    for step in range(14):
        pieces += masonry((4.5, 1, -1.5 - step / 2 - 2 * (step == 13)), (6, 1 + 3.4 * (step + 1) / 14, -1 - step / 2), (1.5, 0.7, 1.3))
    pieces += masonry((-10.5, -0.2, -7.5), (-7.5, 4.4, -4.5), (1.5, 0.66, 1.5))
    pieces += column(-10, -7, 4.4, 4) + column(-10, -5, 4.4, 2) + column(-3.8, -8.8, 4.4, 4) + column(-1.4, -8.8, 4.4, 4)
    pieces += column(1.2, -8.8, 4.4, 1) + [box("marble", (-4.3, 7.4, -9.2), (-0.7, 7.85, -8.4))]
    for x, drums in (-5.2, 4), (-2.2, 4), (2.2, 4), (5.2, 1):
        pieces += column(x, 1.3, 1, drums)
    pieces += [box("marble", (-5.7, 4, 0.9), (-1.6, 4.45, 1.7))] + column(-4, 8, -0.05, 2) + column(4, 8, -0.05, 1)
    for n in range(9):
        x, z = 0.5 * sin(n), 4.4 + 1.3 * n
        pieces.append(("drum", f"stone {n % 4}", (x, height(x, z) - 0.1, z), (1.25, 0.3, 1.05), n))
    for x, z, size in (-7, 6, 1.5), (-8.2, 7, 0.8), (9.5, 6.5, 1.2), (9, -3, 1.8), (-14, 12, 2.4), (13, 16, 2), (-13, -1, 1.1):
        pieces.append(("lump", "rock", (x, height(x, z) + size / 8, z), (1.4 * size, size, 1.2 * size), x))
    for x, z in (-12, 4), (-16, -4), (-15, -11), (-7, -15), (2, -15), (9, -13), (14, -11), (-17, 7), (20, -5), (-17, 14), (13, 19):
        pieces += tree(x, z, dice.uniform(1, 1.45))
    return pieces


def forest() -> list[Piece]:
    places = [(out * sin(turn), out * cos(turn)) for out, turn in ((dice.uniform(55, 80), dice.uniform(-pi, pi)) for _ in range(420))]
    fertile = [(x, z) for x, z in places if -0.5 < height(x, z) < 9]
    return [("cone", f"leaf {dice.choice((0, 0, 1, 1, 1, 2))}", (x, height(x, z) + 2, z), (2.6, dice.uniform(4.5, 7), 2.6), x) for x, z in fertile]


def meadow() -> list[Piece]:
    """Tufts of grass, some with a flower, on the island's top."""
    pieces: list[Piece] = []
    for _ in range(420):
        x, z = dice.gauss(3, 9), dice.gauss(7, 7)
        if height(x, z) < -0.9 or (abs(x) < 1.2 and z < 16) or (-11 < x < 6.5 and -10.5 < z < 4):
            continue
        for _ in range(3):
            x, z, tall = x + dice.uniform(-0.1, 0.1), z + dice.uniform(-0.1, 0.1), dice.uniform(0.15, 0.34)
            pieces.append(("blade", "grass", (x, height(x, z) + tall / 2 - 0.02, z), (0.1, tall, 0.1), 0))
        if dice.random() < 0.4:
            pieces.append(("lump", f"petal {dice.randrange(2)}", (x, height(x, z) + tall - 0.03, z), (0.11, 0.06, 0.11), 0))
    return pieces


def model(pieces: list[Piece]) -> bytes:
    """A .glb with a node for each piece. It has no normals, and so is flat-shaded."""
    kinds = sorted({piece[:2] for piece in pieces})
    views: list[dict[str, int]] = []
    data, accessors = b"", []
    for points, corners in SHAPES.values():
        bounds = {"min": [min(it) for it in zip(*points)], "max": [max(it) for it in zip(*points)]}
        accessors.append({"bufferView": len(views), "count": len(points), "type": "VEC3", "componentType": 5126} | bounds)
        accessors.append({"bufferView": len(views) + 1, "count": len(corners), "type": "SCALAR", "componentType": 5125})
        for packed in b"".join(struct.pack("<3f", *it) for it in points), struct.pack(f"<{len(corners)}I", *corners):
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
            data += packed

    def mesh(shape: str, colour: str) -> dict[str, object]:
        first = 2 * list(SHAPES).index(shape)
        return {"primitives": [{"attributes": {"POSITION": first}, "indices": first + 1, "material": list(COLOURS).index(colour)}]}

    def node(piece: Piece) -> dict[str, object]:
        _, _, centre, size, turn = piece
        fields = {"translation": centre, "scale": size} | ({"rotation": (0, sin(turn / 2), 0, cos(turn / 2))} if turn else {})
        return {"mesh": kinds.index(piece[:2])} | {name: [round(it, 5 if name == "rotation" else 3) for it in value] for name, value in fields.items()}

    matt = {"metallicFactor": 0, "roughnessFactor": 0.9}
    text = json.dumps({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(pieces)))}],
        "nodes": [node(piece) for piece in pieces],
        "meshes": [mesh(*kind) for kind in kinds],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [*it, 1]} | matt} for it in COLOURS.values()],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }, separators=(",", ":")).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", data)]
    body = b"".join(struct.pack("<I", len(it)) + kind + it for kind, it in chunks)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def heightmap() -> bytes:
    """A 16-bit PNG."""
    places = [SIDE * (n / (POINTS - 1) - 0.5) for n in range(POINTS)]
    rows = ([round((height(x, z) + SUNK) / HEIGHT * 65535) for x in places] for z in places)
    pixels = zlib.compress(b"".join(struct.pack(f">x{POINTS}H", *row) for row in rows), 9)
    chunks = b"IHDR" + struct.pack(">IIB4x", POINTS, POINTS, 16), b"IDAT" + pixels, b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks)


folder = Path(sys.argv[1])
(folder / "island.png").write_bytes(heightmap())
(folder / "ruin.glb").write_bytes(model(ruin()))
(folder / "plants.glb").write_bytes(model(forest() + meadow()))
(folder / "gem.glb").write_bytes(model([("gem", "marble", (0, 0, 0), (0.55, 0.6, 0.55), 0)]))
