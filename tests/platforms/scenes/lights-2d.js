// Lights, darkness and shadows in 2D.

import { BLACK, RED } from '../support/stage.js';

/** A white floor in the dark. */
const CAVE = 'Thing(transform: (depth: -1), rectangle: (size: (64, 64)), ambient: "#000000")';
/** So wide that the light hardly fades on the screen. */
const FLOOD = 'radius: 2000, softness: 0';

/** @type {import('../support/stage.js').Scene[]} */
export const LIGHTS_2D = [
  {
    name: 'a point light fades into the ambient light, which Unlit ignores',
    objects: `
      Thing(transform: (depth: -1), rectangle: (size: (64, 64)), ambient: "#000040"),
      Thing(transform: (position: (0.25, -0.25)), light: (radius: 20, color: "#ff0000")),
      Thing(transform: (position: (-24, 24)), rectangle: (size: (8, 8), color: "#ff0000"), unlit: Unlit),
      Thing(transform: (position: (24, 24)), rectangle: (size: (8, 8), color: "#ff0000"))`,
    facts(shot) {
      shot.isNear(0xff0040, 2, [0, 0]);
      // At half the radius, 56% is left.
      shot.isNear(0x8f0040, 3, [10, 0], [0, -10]);
      shot.isNear(0x000040, 1, [22, 0]);
      shot.is(RED, [-24, 24]);
      shot.is(BLACK, [24, 24]);
    },
  },
  {
    name: 'a cone follows its transform',
    objects: `${CAVE}, Thing(transform: (rotation: 1.5708), light: (${FLOOD}, cone: Degrees(90)))`,
    facts(shot) {
      shot.hasBrightness(250, 255, [5, 20], [-5, 20]);
      shot.is(BLACK, [25, 20], [0, -20]);
    },
  },
  {
    name: 'a shape is lit, and casts a shadow',
    objects: `${CAVE},
      Thing(transform: (position: (-20, 10)), light: (${FLOOD})),
      Thing(transform: (position: (0, 10)), circle: (radius: 4), occluder: Shape)`,
    facts(shot) {
      shot.hasBrightness(250, 255, [-10, 10], [1, 10], [28, 26], [28, -10]);
      shot.is(BLACK, [6, 10], [28, 17]);
    },
  },
  {
    name: 'tiles are lit one cell deep, and cast a shadow',
    objects: `${CAVE},
      Thing(transform: (position: (0, 20)), light: (${FLOOD})),
      Thing(transform: (position: (-6, 0)), occluder: Tiles("walls"), tilemap: (map: (
        cell_size: (4, 4),
        tilesets: [(image: "white", tile_size: (1, 1), fits_cell: true)],
        layers: [(name: "walls", tiles: [(from: (0, 0), tiles: [0, 0, 0]), (from: (0, 1), tiles: [0, 0, 0])])],
      )))`,
    facts(shot) {
      shot.hasBrightness(250, 255, [0, 5], [0, -2], [20, -20]);
      shot.is(BLACK, [0, -6], [0, -20], [8, -20]);
    },
  },
  {
    name: 'a normal map lights the side that faces the lamp',
    objects: `${CAVE},
      Thing(sprite: (image: "plank", scale: 6), normal_map: "ridge"),
      Thing(transform: (position: (60, 0)), light: (radius: 200))`,
    facts(shot) {
      // With no map, both sides would have about 83.
      shot.hasBrightness(115, 200, [8, 0]);
      shot.hasBrightness(0, 10, [-8, 0]);
    },
  },
];
