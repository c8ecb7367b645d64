"""Writes the colour and variable samples. It needs the Python package fonttools.

Each font has 1000 units to the em, and its letters are squares of one em.
"""

import struct
import zlib

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables.sbixGlyph import Glyph
from fontTools.ttLib.tables.sbixStrike import Strike
from fontTools.ttLib.tables.TupleVariation import TupleVariation

RED, GREEN, BLUE = range(3)


def box(width):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for point in [(0, 1000), (width, 1000), (width, 0)]:
        pen.lineTo(point)
    pen.closePath()
    return pen.glyph()


def font(letters, width=1000):
    widths = {".notdef": 1000, "whole": 1000, "half": 500} | {it: width for it in letters}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(widths))
    builder.setupCharacterMap({ord(it): it for it in letters})
    builder.setupGlyf({name: box(width) for name, width in widths.items()})
    builder.setupHorizontalMetrics({name: (1000, 0) for name in widths})
    builder.setupHorizontalHeader(ascent=1000, descent=0)
    builder.setupNameTable({"familyName": "Sample"})
    builder.setupPost()
    return builder


def solid(glyph, color):
    return {"Format": 10, "Glyph": glyph, "Paint": {"Format": 2, "PaletteIndex": color, "Alpha": 1}}


def gradient(**paint):
    stops = [(0, RED), (0.25, RED), (0.75, BLUE), (1, BLUE)]
    return {"Format": 10, "Glyph": "whole", "Paint": paint | {"ColorLine": {"ColorStop": stops}}}


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


layered = font("ABCDEF")
moved = {"Format": 14, "dx": 750, "dy": 0, "Paint": solid("half", GREEN)}
layered.setupCOLR({
    "A": [("whole", BLUE), ("half", RED)],
    "B": gradient(Format=4, x0=0, y0=0, x1=1000, y1=0, x2=0, y2=1000),
    "C": gradient(Format=6, x0=500, y0=500, r0=0, x1=500, y1=500, r1=500),
    "D": gradient(Format=8, centerX=500, centerY=500, startAngle=0, endAngle=360),
    "E": {"Format": 32, "CompositeMode": "screen",
          "SourcePaint": solid("half", RED), "BackdropPaint": solid("whole", BLUE)},
    "F": (1, [solid("whole", RED), moved]),
}, clipBoxes={"F": (0, 0, 1000, 1000)})
layered.setupCPAL([[(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)]])
layered.save("colr.ttf")

pictured = font("A")
row = b"\0" + b"\xff\0\0" * 8 + b"\0\0\xff" * 8
png = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 16, 16, 8, 2, 0, 0, 0))
png += chunk(b"IDAT", zlib.compress(row * 16)) + chunk(b"IEND", b"")
strike = Strike(ppem=16, resolution=72)
strike.glyphs["A"] = Glyph(glyphName="A", graphicType="png ", imageData=png)
pictured.font["sbix"] = newTable("sbix")
pictured.font["sbix"].strikes[16] = strike
pictured.save("sbix.ttf")

# `A` is 200 units wide at weight 400, and 800 at weight 700.
variable = font("A", 200)
variable.setupFvar([("wght", 400, 400, 700, "Weight")], [])
deltas = [(0, 0), (0, 0), (600, 0), (600, 0)] + [(0, 0)] * 4
variable.setupGvar({"A": [TupleVariation({"wght": (0, 1, 1)}, deltas)]})
variable.save("weight-axis.ttf")
