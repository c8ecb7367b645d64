// Shows scenes in the `stage` program, and checks facts about their pixels.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from './pictures.js';

/**
 * @typedef {object} Scene
 * @property {string} name
 * @property {string} objects entries of a scene file, with the types in `probe/stage/things.rs`
 * @property {(shot: Shot) => void} facts
 * @property {RegExp[]} [complaints] one for each warning or error that the scene must cause
 */

/** @typedef {[x: number, y: number]} Point in units from the screen's centre, with y upwards */

export const [RED, GREEN, BLUE] = [0xff0000, 0x00ff00, 0x0000ff];
export const [BLACK, WHITE, YELLOW, CYAN, MAGENTA] = [0x000000, 0xffffff, 0xffff00, 0x00ffff, 0xff00ff];

const [UNITS, PIXELS_PER_UNIT] = [64, 2];
export const VIEWPORT = { width: UNITS * PIXELS_PER_UNIT, height: UNITS * PIXELS_PER_UNIT };

/** @type {(rgb: number) => number[]} */
export const channels = (rgb) => [rgb >> 16, (rgb >> 8) & 255, rgb & 255];
/** @type {(rgb: number) => string} */
const hex = (rgb) => `#${rgb.toString(16).padStart(6, '0')}`;

/** The picture of a scene. The screen is 64 units a side, and a unit is two pixels. */
export class Shot {
  /** @param {import('./pictures.js').Picture} picture */
  constructor({ data }) {
    /** Each pixel's colour, in rows from the top. */
    this.pixels = Array.from({ length: data.length / 4 }, (_, pixel) => data.readUIntBE(4 * pixel, 3));
  }

  /** @type {(point: Point) => number} */
  at([x, y]) {
    const [column, row] = [UNITS / 2 + x, UNITS / 2 - y].map((it) => Math.floor(it * PIXELS_PER_UNIT));
    return this.pixels[row * VIEWPORT.width + column];
  }

  /** @type {(point: Point) => number} the greatest channel */
  brightness(point) {
    return Math.max(...channels(this.at(point)));
  }

  /** @type {(rgb: number) => number} in square units */
  area(rgb) {
    return this.pixels.filter((it) => it === rgb).length / PIXELS_PER_UNIT ** 2;
  }

  /** @type {(rgb: number, ...points: Point[]) => void} */
  is(rgb, ...points) {
    this.isNear(rgb, 0, ...points);
  }

  /** @type {(rgb: number, tolerance: number, ...points: Point[]) => void} */
  isNear(rgb, tolerance, ...points) {
    for (const point of points) {
      const found = channels(this.at(point));
      const isNear = channels(rgb).every((it, index) => Math.abs(it - found[index]) <= tolerance);
      assert.ok(isNear, `(${point}) is ${hex(this.at(point))}, and not ${hex(rgb)}`);
    }
  }

  /** @type {(least: number, most: number, ...points: Point[]) => void} */
  hasBrightness(least, most, ...points) {
    for (const point of points) {
      const found = this.brightness(point);
      assert.ok(least <= found && found <= most, `(${point}) has brightness ${found}, and not ${least} to ${most}`);
    }
  }
}

/**
 * Replaces the stage's scene. With `MANGLE_PICTURES` set, the picture is also saved in that folder.
 * @param {import('./browser.js').Tab} tab
 * @param {Scene} scene
 * @returns {Promise<Shot>}
 */
export async function show(tab, { name, objects }) {
  const text = `(version: 1, objects: [${objects}])`;
  await tab.page.evaluate((text) => localStorage.setItem('mangle-1:/scene.ron', text), text);
  await tab.hear('= drawn');
  const [png, folder] = [await tab.page.screenshot(), process.env.MANGLE_PICTURES];
  if (folder) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name.replace(/\W+/g, '-')}.png`), png);
  }
  return new Shot(decode(png));
}
