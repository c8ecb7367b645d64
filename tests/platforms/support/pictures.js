// Reads and compares pictures.

import { PNG } from 'pngjs';

/** @typedef {{ width: number, height: number, data: Buffer }} Picture four bytes a pixel */

/** @type {(png: Buffer) => Picture} */
export const decode = (png) => PNG.sync.read(png);

/**
 * @param {Picture} picture
 * @param {number} rgb
 * @returns {number[] | undefined} the left, top, width and height around all pixels of the colour
 */
export function find({ width, data }, rgb) {
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let pixel = 0; pixel < data.length / 4; pixel++) {
    if (data.readUIntBE(4 * pixel, 3) !== rgb) continue;
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  return right < 0 ? undefined : [left, top, right - left + 1, bottom - top + 1];
}

/** @type {(picture: Picture) => number} */
export function countColours({ data }) {
  return new Set(Array.from({ length: data.length / 4 }, (_, pixel) => data.readUIntBE(4 * pixel, 3))).size;
}

/**
 * Throws unless the pictures differ only as two rasterisers do: by a little everywhere, and by more
 * on a few edges.
 * @param {Picture} actual
 * @param {Picture} expected
 * @returns {string} the figures
 */
export function assertAlike(actual, expected) {
  const [MAX_MEAN, FAR, MAX_FAR_SHARE] = [1, 32, 0.0025];
  if (actual.width !== expected.width || actual.height !== expected.height) throw new Error('the sizes differ');
  if (countColours(expected) < 100) throw new Error('the expected picture is nearly blank');
  const pixels = actual.width * actual.height;
  let [mean, farShare] = [0, 0];
  for (let start = 0; start < 4 * pixels; start += 4) {
    const gap = Math.max(...[0, 1, 2].map((it) => Math.abs(actual.data[start + it] - expected.data[start + it])));
    mean += gap / pixels;
    farShare += Number(gap > FAR) / pixels;
  }
  const figures = `pixels differ by ${mean.toFixed(2)} of 255, and ${(100 * farShare).toFixed(2)}% by over ${FAR}`;
  if (mean > MAX_MEAN || farShare > MAX_FAR_SHARE) throw new Error(figures);
  return figures;
}
