"""Writes showcase's heightmap, a 16-bit PNG: a lake in a ring of mountains."""

import math
import random
import struct
import sys
import zlib

POINTS = 257
# These must agree with showcase/lake.ron: the terrain's side, its height, and how far it is sunk.
SIDE, HEIGHT, SUNK = 256.0, 64.0, 6.0
# Each is x, z, radius and height.
PEAKS = [(-34, -106, 52, 39), (-72, -88, 46, 27), (52, -104, 44, 29), (90, -70, 52, 28), (12, -122, 34, 17),
         (-108, -30, 52, 26), (112, 10, 48, 22), (-100, 70, 50, 20), (84, 92, 56, 22), (-10, 118, 50, 16)]

dice = random.Random(7)
TURNS = [[dice.uniform(0, math.tau) for _ in range(64)] for _ in range(64)]


def noise(x, z):
    """Gradient noise, from about -1 to 1."""
    left, top = math.floor(x), math.floor(z)
    total = 0.0
    for column in (left, left + 1):
        for line in (top, top + 1):
            dx, dz, turn = x - column, z - line, TURNS[line % 64][column % 64]
            weight = ease(1, 0, abs(dx)) * ease(1, 0, abs(dz))
            total += weight * (dx * math.cos(turn) + dz * math.sin(turn))
    return total * 1.6


def ease(start, end, value):
    part = min(max((value - start) / (end - start), 0.0), 1.0)
    return part * part * (3 - 2 * part)


def ridges(x, z):
    """From 0 to about 1, with sharp crests that are rougher than the valleys."""
    total, strength, carried = 0.0, 0.55, 1.0
    for _ in range(5):
        crest = (1 - abs(noise(x, z))) ** 2 * carried
        total += crest * strength
        carried, strength = min(crest * 1.7, 1.0), strength * 0.55
        x, z = 1.6 * x + 1.2 * z + 5.2, 1.6 * z - 1.2 * x + 1.3
    return total


def height(x, z):
    wx, wz = x + 7 * noise(x / 30 + 9, z / 30), z + 7 * noise(x / 30, z / 30 + 21)
    shore = math.hypot(wx / 40, (wz + 13) / 46) + 0.13 * noise(x / 13 + 3, z / 13)
    ground = -4.5 + 4.5 * ease(0.55, 1.02, shore) + 3.0 * ease(0.95, 1.6, shore)
    ground += ease(0.9, 1.5, shore) * (1.6 * noise(x / 17, z / 17) + 0.4 * noise(x / 6, z / 6))
    cones = (tall * max(1 - math.hypot(wx - px, wz - pz) / reach, 0) for px, pz, reach, tall in PEAKS)
    massif = sum(cone**3 for cone in cones) ** (1 / 3)
    return ground + ease(0.9, 1.6, shore) * massif * (0.68 + 0.5 * ridges(x / 24, z / 24))


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


places = [(index / (POINTS - 1) - 0.5) * SIDE for index in range(POINTS)]
greys = lambda z: (round(min(max((height(x, z) + SUNK) / HEIGHT, 0), 1) * 4095) * 16 for x in places)
lines = b"".join(b"\0" + struct.pack(f">{POINTS}H", *greys(z)) for z in places)
with open(sys.argv[1], "wb") as file:
    file.write(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", POINTS, POINTS, 16, 0, 0, 0, 0)))
    file.write(chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b""))
