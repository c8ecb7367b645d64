// Materials in 2D, and their mistakes. The shaders are in `probe/stage`.

import assert from 'node:assert/strict';
import { BLACK, BLUE, CYAN, GREEN, MAGENTA, RED, WHITE, YELLOW } from '../support/stage.js';

/** @type {import('../support/stage.js').Scene[]} */
export const SHADERS_2D = [
  {
    name: 'a sprite, a shape, a text and a tilemap each have their own values, and keep their outlines',
    objects: `
      Thing(transform: (position: (-16, 16)), sprite: (image: "quarters", scale: 8),
        paint: (tint: "#123456", image: "white")),
      Thing(transform: (position: (16, 16)), circle: (radius: 12, outline: 4),
        paint: (tint: "#ffff00", image: "white")),
      Thing(transform: (position: (-16, -16)), text: (string: "H", size: 30), paint: (tint: "#00ffff", image: "white")),
      Thing(transform: (position: (4, -8)), paint: (tint: "#00ff00", image: "white"), tilemap: (map: (
        cell_size: (8, 8),
        tilesets: [(image: "white", tile_size: (1, 1), fits_cell: true)],
        layers: [(name: "ground", tiles: [(from: (0, 0), tiles: [0, 0, 0]), (from: (1, 1), tiles: [0])])],
      )))`,
    facts(shot) {
      assert.deepEqual([shot.area(0x123456), shot.area(GREEN), shot.area(WHITE)], [16 * 16, 4 * 64, 0]);
      shot.is(YELLOW, [26, 16]);
      shot.is(BLACK, [16, 16], [27, 27]);
      // The letter's box is about 400 square units.
      assert.ok(shot.area(CYAN) > 80 && shot.area(CYAN) < 200, `the letter covers ${shot.area(CYAN)}`);
    },
  },
  {
    name: 'each row has its own image parameter',
    objects: `
      Thing(transform: (position: (-16, 0)), rectangle: (size: (24, 24)), paint: (tint: "#ffffff", image: "quarters")),
      Thing(transform: (position: (16, 0)), rectangle: (size: (24, 24)), paint: (tint: "#ffffff", image: "frame"))`,
    facts(shot) {
      shot.is(RED, [-22, 6], [8, 8], [24, -8]);
      shot.is(GREEN, [-10, 6], [16, 8]);
      shot.is(BLUE, [-22, -6], [16, 0]);
    },
  },
  {
    name: "the browser's compiler gives a mistake's file and line",
    objects: 'Thing(rectangle: (size: (8, 8)), unportable: Unportable)',
    complaints: [/unportable\.glsl:4: '\*' : wrong operand types/],
    facts: (shot) => assert.equal(shot.area(MAGENTA), 64),
  },
  {
    name: 'a parameter of the wrong type is named',
    objects: 'Thing(rectangle: (size: (10, 10)), mismatched: (amount: 1))',
    complaints: [/mismatched\.glsl:2: `amount` is a `vec2` here, but `Mismatched` gives a `float`/],
    facts: (shot) => assert.equal(shot.area(MAGENTA), 100),
  },
];
