"""Writes the game's font, of wide capitals with cut corners, to the file named."""

import sys

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

# A glyph is strokes, parted by commas. A stroke is points, each a digit for x and one for y, from
# 0 at the baseline to 8 at the top. One that ends where it began is a loop.
GLYPHS = {
    "A": "00 06 28 78 70, 03 73",
    "B": "00 08 68 77 75 64 73 71 60 00, 04 64",
    "C": "78 18 07 01 10 70",
    "D": "00 08 58 76 72 50 00",
    "E": "78 08 00 70, 04 54",
    "F": "78 08 00, 04 54",
    "G": "78 18 07 01 10 70 74 44",
    "H": "00 08, 70 78, 04 74",
    "I": "00 08",
    "J": "68 61 50 10 01 02",
    "K": "00 08, 78 77 44 04, 44 71 70",
    "L": "08 00 60",
    "M": "00 08 18 44 78 88 80",
    "N": "00 08 18 60 70 78",
    "O": "01 07 18 68 77 71 60 10 01",
    "P": "00 08 68 77 74 63 03",
    "Q": "01 07 18 68 77 72 50 10 01, 43 70",
    "R": "00 08 68 77 74 63 03, 43 70",
    "S": "78 18 07 05 14 64 73 71 60 00",
    "T": "08 88, 48 40",
    "U": "08 01 10 60 71 78",
    "V": "08 06 30 40 76 78",
    "W": "08 00 10 44 70 80 88",
    "X": "00 01 77 78, 08 07 71 70",
    "Y": "08 07 43 87 88, 43 40",
    "Z": "08 78 77 01 00 70",
    "0": "01 07 18 58 67 61 50 10 01",
    "1": "18 38 30, 00 60",
    "2": "08 58 67 65 54 14 03 00 60",
    "3": "08 58 67 65 54 63 61 50 00, 24 54",
    "4": "08 04 13 63, 68 60",
    "5": "68 08 05 55 64 61 50 00",
    "6": "58 18 07 01 10 50 61 63 54 04",
    "7": "08 68 66 22 20",
    "8": "01 03 14 05 07 18 58 67 65 54 63 61 50 10 01, 14 54",
    "9": "10 50 61 67 58 18 07 05 14 64",
    "+": "04 64, 31 37",
    "-": "04 44",
    "×": "01 56, 06 51",
    "/": "00 48",
    "!": "08 03, 00",
    "?": "08 58 67 65 54 24 23, 20",
    ".": "00",
    ",": "11 00",
    ":": "01, 06",
    "'": "08 06",
}
STEP, HALF_WIDTH, BEARING = 76, 60, 96


def outline(pen, points):
    """Draws a stroke as a four-sided piece for each line, mitred where lines meet."""
    if len(points) == 1:
        points.append(points[0] + 1)
    ways = [(b - a) / abs(b - a) for a, b in zip(points, points[1:])]
    before, after = [ways[-1], *ways], [*ways, ways[0]]
    if points[0] != points[-1]:
        before[0], after[-1] = ways[0], ways[-1]
        points[0] -= ways[0] * HALF_WIDTH
        points[-1] += ways[-1] * HALF_WIDTH
    mitres = [2j * HALF_WIDTH * (a + b) / abs(a + b) ** 2 for a, b in zip(before, after)]
    for a, b, m, n in zip(points, points[1:], mitres, mitres[1:]):
        first, *rest = [(round(it.real), round(it.imag)) for it in (a + m, b + n, b - n, a - m)]
        pen.moveTo(first)
        for corner in rest:
            pen.lineTo(corner)
        pen.closePath()


def glyph(strokes):
    pen, origin = TTGlyphPen(None), complex(BEARING + HALF_WIDTH, HALF_WIDTH)
    for stroke in strokes.split(","):
        outline(pen, [origin + STEP * complex(int(x), int(y)) for x, y in stroke.split()])
    drawn = pen.glyph()
    drawn.recalcBounds(None)
    return drawn


name = lambda letter: f"uni{ord(letter):04X}"
glyphs = {".notdef": glyph("00 08 68 60 00"), name(" "): TTGlyphPen(None).glyph()}
glyphs |= {name(letter): glyph(strokes) for letter, strokes in GLYPHS.items()}
metrics = {key: (it.xMax + BEARING, it.xMin) for key, it in glyphs.items() if it.numberOfContours}

font = FontBuilder(1000, isTTF=True)
font.updateHead(created=0, modified=0)
font.setupGlyphOrder(list(glyphs))
font.setupCharacterMap({ord(it): name(key) for key in [" ", *GLYPHS] for it in (key, key.lower())})
font.setupGlyf(glyphs)
font.setupHorizontalMetrics(metrics | {name(" "): (420, 0)})
# Capitals sit in the middle of the line.
font.setupHorizontalHeader(ascent=964, descent=-236)
font.setupNameTable({"familyName": "Arena", "styleName": "Regular"})
font.setupOS2()
font.setupPost()
font.save(sys.argv[1])
