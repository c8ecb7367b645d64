"""Writes a sprite sheet of a fireball, 6 cells by 4, to standard output as a PNG."""

import math
import random
import sys

from PIL import Image

CELL, COLUMNS, ROWS = 160, 6, 4
# From cold smoke to white heat.
RAMP = [(34, 26, 48), (84, 30, 48), (200, 44, 24), (255, 128, 24), (255, 214, 90), (255, 255, 240)]

random.seed(5)
# Each puff has a direction, a reach, a size and a heat.
PUFFS = [
    (random.uniform(0, math.tau), reach, random.uniform(0.2, 0.34), random.uniform(0.8, 1.2))
    for reach in sorted((0.6 * random.random() ** 0.6 for _ in range(34)), reverse=True)
]
LATTICE = [[random.random() for _ in range(64)] for _ in range(64)]


def clamp(value):
    return min(max(value, 0.0), 1.0)


def mix(a, b, share):
    return a + (b - a) * share


def noise(x, y):
    (column, u), (row, v) = divmod(x, 1), divmod(y, 1)
    u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
    at = lambda right, down: LATTICE[int(row + down) % 64][int(column + right) % 64]
    return mix(mix(at(0, 0), at(1, 0), u), mix(at(0, 1), at(1, 1), u), v)


def cell(age):
    """One picture, at an age from 0 to 1."""
    grown = 0.3 + 0.7 * (1 - (1 - age) ** 4)
    puffs = [(math.cos(a) * reach, math.sin(a) * reach, *rest) for a, reach, *rest in PUFFS]

    def pixel(x, y):
        distance = math.hypot(x, y)
        x, y = x / grown, y / grown
        if math.hypot(x, y) > 1.05:
            return bytes(4)
        rough = sum((noise(x * f + age * 2, y * f + f) - 0.5) * 4 / f for f in (5, 11, 23))
        body = max(heat * (1 - math.hypot(x - a, y - b) ** 2 / size**2) for a, b, size, heat in puffs)
        body += 0.7 * rough
        # It cools from the edge, and the smoke thins from the middle.
        heat = (0.62 + 0.42 * body + 0.25 * rough) * (1.55 - 0.75 * distance / grown) - 1.45 * age**0.8
        step = clamp(heat) * (len(RAMP) - 1.001)
        color = [mix(a, b, step % 1) for a, b in zip(RAMP[int(step)], RAMP[int(step) + 1])]
        cover = clamp((body + 0.1 - age**2 * (1.3 - distance)) * mix(3.5, 1.2, age))
        cover *= clamp(2.2 * (1 - age)) * clamp(0.55 + 1.5 * heat) * clamp(12 * (1 - distance))
        return bytes(int(part) for part in (*color, 255 * cover))

    axis = [2 * (index + 0.5) / CELL - 1 for index in range(CELL)]
    return Image.frombytes("RGBA", (CELL, CELL), b"".join(pixel(x, y) for y in axis for x in axis))


sheet = Image.new("RGBA", (CELL * COLUMNS, CELL * ROWS))
for index in range(COLUMNS * ROWS):
    sheet.paste(cell(0.85 * index / (COLUMNS * ROWS)), (index % COLUMNS * CELL, index // COLUMNS * CELL))
sheet.save(sys.stdout.buffer, "PNG")
