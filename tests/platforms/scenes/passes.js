// Passes over the picture of a 2D camera, of a 3D camera, and of the whole screen.

import assert from 'node:assert/strict';
import { BLACK, GREEN, RED, WHITE, YELLOW } from '../support/stage.js';
import { eye } from './space.js';

/** A white square at (-16, 16) on dark red, for each kind of camera with the given passes. */
const WORLDS = {
  /** @param {string} passes */
  '2D': (passes) => `
    Thing(camera: (background: "#800000"), ${passes}),
    Thing(transform: (position: (-16, 16)), rectangle: (size: (8, 8)))`,
  /** @param {string} passes */
  '3D': (passes) => `
    ${eye('background: "#800000"', passes)},
    Solid(transform: (position: (-16, 16, 0)), mesh: Cuboid(size: (8, 8, 8)), material: (unlit: true))`,
};
/** A yellow square on the screen layer, at (16, -16). */
const BADGE = 'Thing(transform: (position: (16, -16)), rectangle: (size: (8, 8), color: "#ffff00"), on_screen: Center)';

/** @type {(Omit<import('../support/stage.js').Scene, 'objects'> & { passes: string })[]} */
const EFFECTS = [
  {
    name: 'Bloom spreads only what is bright',
    passes: 'bloom: (radius: 0.1)',
    facts(shot) {
      assert.ok((shot.at([-11, 16]) & 255) > 20, 'there is a halo');
      shot.is(WHITE, [-16, 16]);
      shot.isNear(0x800000, 1, [-16, -24], [24, 16]);
    },
  },
  {
    name: 'Vignette colours the corners',
    passes: 'vignette: (strength: 1, color: "#0000ff")',
    facts(shot) {
      shot.is(0x800000, [0, 0]);
      shot.isNear(0x0000ff, 3, [-32, 32], [31.5, -31.5]);
    },
  },
  {
    name: 'ColorGrade takes the colour out',
    passes: 'grade: (saturation: 0)',
    facts(shot) {
      shot.isNear(0x1b1b1b, 1, [0, 0]);
      shot.is(WHITE, [-16, 16]);
    },
  },
  {
    name: 'Crt draws lines, and rounds the corners',
    passes: 'crt: (curve: 0.2, lines: 8, strength: 1)',
    facts(shot) {
      shot.is(BLACK, [-31, 31], [31, -31]);
      shot.hasBrightness(40, 70, [0, 0], [0, 8]);
      shot.hasBrightness(140, 220, [0, 4], [0, -4]);
    },
  },
  {
    name: "a game's pass reads other pixels, after the passes before it",
    passes: 'grade: (saturation: 0), mirror: (tint: "#00ff00")',
    facts(shot) {
      shot.is(GREEN, [16, 16]);
      shot.isNear(0x001b00, 1, [-16, 16]);
    },
  },
];

/** @type {import('../support/stage.js').Scene[]} */
export const PASSES = Object.entries(WORLDS).flatMap(([kind, world]) => [
  ...EFFECTS.map(({ name, passes, facts }) => ({
    name: `in ${kind}, ${name}`,
    objects: `${world(passes)}, ${BADGE}`,
    /** @param {import('../support/stage.js').Shot} shot */
    facts(shot) {
      facts(shot);
      assert.equal(shot.area(YELLOW), 64, 'the screen layer is left alone');
    },
  })),
  {
    name: `in ${kind}, a pass beside WholeScreen covers the screen layer too`,
    objects: `${world('')}, ${BADGE}, Thing(whole_screen: WholeScreen, mirror: (tint: "#ff0000"))`,
    facts(shot) {
      shot.is(RED, [16, 16], [-16, -16]);
      shot.is(0x800000, [-16, 16], [16, -16]);
    },
  },
]);
