// What can be drawn in 2D, and what changes how it is drawn.

import assert from 'node:assert/strict';
import { BLACK, BLUE, GREEN, MAGENTA, RED, YELLOW } from '../support/stage.js';

/** @type {import('../support/stage.js').Scene[]} */
export const DRAWABLES = [
  {
    name: 'Blend::Multiply darkens what is under it',
    objects: `
      Thing(rectangle: (size: (40, 40), color: "#c86432")),
      Thing(transform: (position: (20, 0), depth: 1), rectangle: (size: (20, 20), color: "#80ff00", blend: Multiply))`,
    facts(shot) {
      shot.isNear(0x646400, 1, [15, 0]);
      shot.is(0xc86432, [0, 0]);
      shot.is(BLACK, [25, 0]);
    },
  },
  {
    name: 'a flash changes the colour and keeps the shape',
    objects: `
      Thing(transform: (position: (-16, 0)), circle: (radius: 10, color: "#0000ff"),
        flash: (color: "#ff0000", amount: 1, fade: 0)),
      Thing(transform: (position: (16, 0)), sprite: (image: "white", scale: 20),
        flash: (color: "#ff0000", amount: 0.5, fade: 0))`,
    facts(shot) {
      shot.is(RED, [-16, 0]);
      shot.is(BLACK, [-7, 9]);
      shot.isNear(0xff8080, 1, [16, 0]);
    },
  },
  {
    name: 'a nine-slice keeps the size of its corners',
    objects: `
      Thing(nine_slice: (image: "frame", borders: (left: 1, right: 1, top: 1, bottom: 1), size: (50, 30), scale: 4))`,
    facts(shot) {
      assert.deepEqual([RED, GREEN, BLUE].map((it) => shot.area(it)), [4 * 16, 2 * 4 * (42 + 22), 42 * 22]);
      shot.is(RED, [-23, 13], [23, -13]);
    },
  },
  {
    name: 'a polygon is concave, and an outline is hollow',
    objects: `
      Thing(polygon: (points: [(-28, -20), (-16, 0), (-4, -20), (-16, 28)], color: "#ffff00")),
      Thing(polygon: (points: [(4, -20), (28, -20), (16, 28)], color: "#00ff00", outline: 3))`,
    facts(shot) {
      shot.is(YELLOW, [-16, 10], [-23, -7], [-9, -7]);
      shot.is(GREEN, [16, -18.5]);
      shot.is(BLACK, [-16, -10], [-26, 20], [16, -5]);
    },
  },
  {
    name: 'a mesh blends the colours of its corners, and repeats its image',
    objects: `
      Thing(mesh: (triangles: [(0, 1, 2)], vertices: [
        (position: (-32, 0), color: "#ff0000"), (position: (32, 0), color: "#0000ff"), (position: (-32, 32), color: "#ff0000")])),
      Thing(mesh: (image: "quarters", filter: Nearest, triangles: [(0, 1, 2)], vertices: [
        (position: (-32, 0)), (position: (32, 0), uv: (4, 0)), (position: (-32, -32), uv: (0, 2))]))`,
    facts(shot) {
      shot.isNear(0x7f0080, 3, [0, 4]);
      shot.is(RED, [-28, -4], [-12, -4], [4, -4], [-28, -20]);
      shot.is(GREEN, [-20, -4], [-4, -4]);
      shot.is(BLUE, [-28, -12]);
      shot.is(BLACK, [20, 20], [20, -20]);
    },
  },
  {
    name: 'a clip cuts off a struct and its children',
    objects: `
      (object: Thing(transform: (position: (8, 8)), clip: (size: (20, 10)), circle: (radius: 30, color: "#ff0000")),
        children: [Thing(transform: (position: (20, 0), depth: 1), rectangle: (size: (30, 30), color: "#00ff00"))])`,
    facts(shot) {
      assert.deepEqual([RED, GREEN, BLACK].map((it) => shot.area(it)), [150, 50, 64 * 64 - 200]);
      shot.is(RED, [-1, 12]);
    },
  },
  {
    name: 'Filter::Mipmapped averages what Linear misses',
    objects: `
      Thing(transform: (position: (-16, 0)), sprite: (image: "stripes", size: (4, 4), filter: Mipmapped)),
      Thing(transform: (position: (16, 0)), sprite: (image: "stripes", size: (4, 4), filter: Linear))`,
    facts(shot) {
      // One column in eight is white.
      shot.isNear(0x202020, 3, [-17, 0], [-16, 0], [-15.5, 1]);
      shot.is(BLACK, [16, 0]);
    },
  },
  {
    name: 'particles in 2D fly from their emitter, and add up',
    objects: `
      Thing(emitter: (rate: 20, warm_up: 2, life: 1, direction: (1, 0), spread: Degrees(0), speed: 20, size: 6,
        color: "#ff0000")),
      Thing(transform: (position: (-16, 0)),
        emitter: (bursts: [(count: 3)], life: 3600, speed: 0, size: 8, image: "white",
        color: "#002000", blend: Additive))`,
    facts(shot) {
      shot.is(RED, [3, 0], [10, 0], [18, 0]);
      shot.is(BLACK, [25, 0], [10, 5], [-6, 0]);
      assert.equal(shot.area(0x006000), 64);
    },
  },
  {
    name: 'a 2D camera shows only its layers',
    objects: `
      Thing(camera: (viewport: (min: (0, 0), max: (0.5, 1)))),
      Thing(camera: (viewport: (min: (0.5, 0), max: (1, 1)), layers: [3])),
      Thing(transform: (position: (0, 20)), rectangle: (size: (8, 8), color: "#ff0000")),
      Thing(rectangle: (size: (8, 8), color: "#00ff00"), layers: [3]),
      Thing(transform: (position: (0, -20)), rectangle: (size: (8, 8), color: "#0000ff"), layers: [0, 3])`,
    facts(shot) {
      assert.deepEqual([20, 0, -20].map((y) => shot.at([-16, y])), [RED, BLACK, BLUE]);
      assert.deepEqual([20, 0, -20].map((y) => shot.at([16, y])), [BLACK, GREEN, BLUE]);
    },
  },
  {
    name: "a 2D camera's image is upright on a sprite and in a material, and clear where nothing is drawn",
    objects: `
      Thing(transform: (position: (500, 0)), camera: (), target: (image: "map", size: (24, 24)),
        sprite: (image: "quarters", scale: 8, filter: Nearest)),
      Thing(camera: (background: "#ff00ff")),
      Thing(transform: (position: (-16, 0)), sprite: (image: "map")),
      Thing(transform: (position: (16, 0)), rectangle: (size: (24, 24)), paint: (tint: "#ffffff", image: "map"))`,
    facts(shot) {
      for (const x of [-16, 16]) {
        shot.is(RED, [x - 4, 4]);
        shot.is(GREEN, [x + 4, 4]);
        shot.is(BLUE, [x - 4, -4]);
      }
      shot.is(MAGENTA, [-26, 10]);
    },
  },
  {
    // WebGL refuses a draw call that could read its own target.
    name: 'a 2D camera sees its own image, in light and through a pass',
    objects: `
      Thing(camera: (), target: (image: "self", size: (64, 64)), mirror: (tint: "#ffffff"), light: (radius: 4)),
      Thing(sprite: (image: "self", scale: 0.5)),
      Thing(transform: (position: (24, 24)), rectangle: (size: (16, 16), color: "#ff0000"))`,
    facts(shot) {
      shot.is(RED, [24, 24], [-12, 12], [6, 6]);
      shot.is(BLACK, [12, 12]);
    },
  },
];

/** @type {import('../support/stage.js').Scene} */
export const PIXEL_ART = {
  name: 'Scaling::PixelArt puts a lit sprite and shape on one grid, with no blended colours, before a pass',
  objects: `
    Screen(scaling: PixelArt),
    Thing(camera: (), mirror: (tint: "#ffffff"), ambient: "#ff00ff"),
    Thing(transform: (position: (-12.3, 5.6), rotation: 0.5), sprite: (image: "quarters", scale: 9)),
    Thing(transform: (position: (14.4, -7.7)), circle: (radius: 9.2, color: "#ff00ff"))`,
  facts(shot) {
    // The light has no green, and the pass mirrors the circle.
    shot.is(MAGENTA, [-14, -14]);
    assert.deepEqual(new Set(shot.pixels), new Set([BLACK, RED, BLUE, MAGENTA]));
    for (let y = 32; y > -32; y--) {
      for (let x = -32; x < 32; x++) shot.is(shot.at([x, y]), [x + 0.5, y], [x, y - 0.5], [x + 0.5, y - 0.5]);
    }
  },
};
