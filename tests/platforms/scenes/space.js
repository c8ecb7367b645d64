// Meshes, lights and cameras in 3D.

import assert from 'node:assert/strict';
import { BLACK, BLUE, GREEN, MAGENTA, RED, WHITE, YELLOW, channels } from '../support/stage.js';

/** Keeps colours exact, and shows a metre as a unit of the screen. */
const EXACT = 'projection: Orthographic(height: 64), tone_mapping: None';

/**
 * A camera that looks along −z.
 * @param {string} [settings] more fields of the camera
 * @param {string} [fields] beside the camera
 */
export const eye = (settings = '', fields = '') =>
  `Solid(transform: (position: (0, 0, 30)), camera: (${EXACT}, ${settings}), ${fields})`;

/** @type {(position: string, color: string, fields?: string) => string} an unlit cube, 8 across */
const block = (position, color, fields = '') =>
  `Solid(transform: (position: ${position}), mesh: Cuboid(size: (8, 8, 8)),
    material: (color: "${color}", unlit: true), ${fields})`;

/** White and matt, with its face at z = 0. */
const WALL = 'Solid(transform: (position: (0, 0, -1)), mesh: Cuboid(size: (64, 64, 2)), material: (roughness: 1))';
/** From (-20, 10, 20), its shadow falls around (0, 10) on the wall. */
const OBSTACLE = 'Solid(transform: (position: (-10, 10, 10)), mesh: Cuboid(size: (4, 4, 4)))';
const LAMP = 'intensity: 800, range: 500, shadows: (resolution: 256)';

/** @type {import('../support/stage.js').Scene[]} */
export const SPACE = [
  {
    name: 'a shader moves and discards parts of meshes, which keep their lighting and shadows',
    objects: `${eye()}, ${WALL},
      Solid(transform: (rotation: Facing(1, 0, -1)),
        sun: (intensity: 1, shadows: (resolution: 256, cascades: 1, distance: 40))),
      Solid(transform: (position: (-16, 0, 16)), mesh: Cuboid(size: (12, 8, 0.1)), material: (roughness: 1),
        shift: (offset: (0, 20, 0), tint: "#ff0000")),
      Solid(transform: (position: (-16, 0, 16), rotation: Degrees(pitch: 90)), mesh: Plane(size: (12, 8)),
        material: (roughness: 1), shift: (offset: (0, -20, 0), tint: "#00ff00", is_halved: true))`,
    facts(shot) {
      // At 45° a matt surface has 71% of its light, which is 219 in sRGB. The rest is a faint highlight.
      shot.isNear(0xdb0000, 35, [-16, 20]);
      shot.isNear(0x00db00, 35, [-13, -20]);
      shot.hasBrightness(210, 225, [-16, 20], [-13, -20]);
      shot.is(BLACK, [0, 20], [3, -20]);
      shot.isNear(0xdbdbdb, 6, [-16, 0], [0, 0], [-19, -20], [-3, -20]);
    },
  },
  {
    name: 'a 2D material with an image draws a mesh',
    objects: `${eye()}, ${block('(0, 0, 0)', '#ffffff', 'paint: (tint: "#ffff00", image: "quarters")')}`,
    facts(shot) {
      assert.deepEqual([[-2, 2], [2, 2], [-2, -2], [2, -2]].map((it) => shot.at(it)), [RED, GREEN, BLACK, YELLOW]);
    },
  },
  {
    name: 'a point light casts a shadow',
    objects: `${eye()}, ${WALL}, ${OBSTACLE}, Solid(transform: (position: (-20, 10, 20)), lamp: (${LAMP}))`,
    facts(shot) {
      shot.is(BLACK, [0, 10], [4, 12]);
      // The first point is as far from the lamp as the shadow is.
      shot.hasBrightness(210, 225, [-20, -10]);
      shot.hasBrightness(100, 210, [0, -10], [20, 10]);
    },
  },
  {
    name: 'a spot light lights its cone, and casts a shadow',
    objects: `${eye()}, ${WALL}, ${OBSTACLE},
      Solid(transform: (position: (-20, 10, 20), rotation: Facing(1, 0, -1)),
        spot: (${LAMP}, inner_angle: Degrees(30), outer_angle: Degrees(35)))`,
    facts(shot) {
      shot.is(BLACK, [0, 10], [4, 12], [-20, -10], [0, -20]);
      shot.hasBrightness(100, 225, [0, 0], [0, 20], [20, 10]);
    },
  },
  {
    name: 'a panorama is the background, lights a matt ball, and shows in a mirror, with light above 1',
    objects: `
      Solid(transform: (position: (0, 0, 77)), camera: (tone_mapping: None),
        environment: (panorama: "sky.hdr", intensity: 0.125)),
      Solid(transform: (position: (-16, 0, 0)), mesh: Sphere(radius: 12), material: (roughness: 1)),
      Solid(transform: (position: (16, 0, 0)), mesh: Sphere(radius: 12),
        material: (color: "#bcbcbc", metallic: 1, roughness: 0))`,
    facts(shot) {
      // An eighth of 4 and of 2, in sRGB.
      shot.isNear(0xbc0000, 3, [0, 28]);
      shot.isNear(0x000089, 3, [0, -28]);
      // The grey mirror reflects half.
      shot.isNear(0x890000, 3, [16, 6]);
      shot.isNear(0x000063, 3, [16, -6]);
      // The matt ball faces half of each.
      shot.isNear(0x890063, 10, [-16, 0]);
    },
  },
  {
    name: 'fog hides things by their distance',
    objects: `${eye('background: "#0000ff"')}, Solid(fog: (visibility: 40, start: 10, color: "#0000ff")),
      ${block('(-16, 0, 20)', '#ff0000')}, ${block('(0, 0, 6.75)', '#ff0000')}, ${block('(16, 0, -200)', '#ff0000')}`,
    facts(shot) {
      shot.is(RED, [-16, 0]);
      // 9.25 metres of this fog hide half.
      shot.isNear(0xbc00bc, 4, [0, 0]);
      shot.is(BLUE, [16, 0]);
    },
  },
  {
    name: 'a Lod changes the mesh with distance, and then hides it',
    objects: `
      Solid(camera: (tone_mapping: None)),
      ${[[-3, 10, '#ff0000'], [0, 30, '#00ff00'], [18, 60, '#0000ff']].map(([x, distance, color]) => `
        Solid(transform: (position: (${x}, 0, -${distance})), mesh: Sphere(radius: 1),
          material: (color: "${color}", unlit: true),
          lod: (levels: [(20, Mesh(Cuboid(size: (2, 16, 0.1)))), (50, Nothing)]))`)}`,
    facts(shot) {
      shot.is(RED, [-23, 0]);
      shot.is(GREEN, [0, 18]);
      shot.is(BLACK, [-23, 18]);
      assert.equal(shot.area(BLUE), 0);
    },
  },
  {
    name: 'particles in 3D fly from their emitter, hide behind meshes, and add up',
    objects: `${eye()}, ${block('(10, 0, 10)', '#0000ff')},
      Solid(emitter: (rate: 20, warm_up: 2, life: 1, direction: (1, 0, 0), spread: Degrees(0), speed: 20, size: 6,
        color: "#ff0000")),
      Solid(transform: (position: (-16, 0, 0)),
        emitter: (bursts: [(count: 2)], life: 3600, speed: 0, size: 8, image: "white",
        color: "#008900", blend: Additive))`,
    facts(shot) {
      shot.isNear(RED, 1, [3, 0], [18, 0]);
      shot.is(BLUE, [10, 0]);
      shot.is(BLACK, [25, 0], [3, 5], [-6, 0]);
      // Twice a quarter of the light.
      shot.isNear(0x00bc00, 2, [-16, 0]);
    },
  },
  {
    name: 'a 3D camera shows only its layers',
    objects: `
      ${eye('viewport: (min: (0, 0), max: (0.5, 1))')}, ${eye('viewport: (min: (0.5, 0), max: (1, 1)), layers: [3]')},
      ${block('(0, 20, 0)', '#ff0000')}, ${block('(0, 0, 0)', '#00ff00', 'layers: [3]')},
      ${block('(0, -20, 0)', '#0000ff', 'layers: [0, 3]')}`,
    facts(shot) {
      assert.deepEqual([20, 0, -20].map((y) => shot.at([-16, y])), [RED, BLACK, BLUE]);
      assert.deepEqual([20, 0, -20].map((y) => shot.at([16, y])), [BLACK, GREEN, BLUE]);
    },
  },
  {
    name: "cameras' images are upright on meshes and sprites, with their passes",
    objects: `${eye('background: "#ff00ff"')},
      ${eye('layers: [1]', 'target: (image: "yard", size: (32, 32)), mirror: (tint: "#ffff00")')},
      Solid(transform: (position: (-16, 16, 0)), mesh: Cuboid(size: (32, 32, 1)), material: (unlit: true), layers: [1]),
      Solid(transform: (position: (-16, 16, 0)), mesh: Cuboid(size: (24, 24, 1)),
        material: (unlit: true, maps: (color: "yard"))),
      Thing(transform: (position: (16, 16)), sprite: (image: "yard", size: (24, 24))),
      Thing(transform: (position: (500, 0)), camera: (), target: (image: "map", size: (16, 16)),
        sprite: (image: "quarters", scale: 8, filter: Nearest)),
      Solid(transform: (position: (0, -16, 0)), mesh: Cuboid(size: (24, 24, 1)),
        material: (unlit: true, maps: (color: "map")))`,
    facts(shot) {
      shot.is(YELLOW, [-10, 22], [22, 22]);
      shot.is(BLACK, [-22, 22], [-10, 10]);
      shot.is(MAGENTA, [10, 22], [22, 10]);
      assert.deepEqual([[-6, -10], [6, -10], [-6, -22], [6, -22]].map((it) => shot.at(it)), [RED, GREEN, BLUE, WHITE]);
    },
  },
  {
    // WebGL refuses a draw call that could read its own target.
    name: 'a 3D camera sees its own image, as a map and as a parameter',
    objects: `${eye()}, ${eye('', 'target: (image: "self-3d", size: (64, 64))')}, ${block('(0, 24, 0)', '#ff0000')},
      Solid(transform: (position: (-16, 0, 0)), mesh: Cuboid(size: (32, 32, 1)),
        material: (unlit: true, maps: (color: "self-3d"))),
      Solid(transform: (position: (16, 0, 0)), mesh: Cuboid(size: (32, 32, 1)), material: (unlit: true),
        paint: (tint: "#ffffff", image: "self-3d"))`,
    facts(shot) {
      shot.is(RED, [-16, 12], [16, 12]);
      shot.is(BLACK, [-16, -12], [16, -12]);
    },
  },
  {
    // WebGL2 promises only 16 samplers, and refuses two of different types on one unit.
    name: 'a shaded mesh has every map, every kind of shadow, a panorama and fog at once',
    objects: `${eye('bloom: 0.1')}, ${OBSTACLE},
      Solid(transform: (position: (0, 0, -1)), mesh: Cuboid(size: (64, 64, 2)),
        paint: (tint: "#ffffff", image: "white"),
        material: (roughness: 1, maps: (color: "white", metallic_roughness: "white", normal: "ridge", normal_scale: 0,
          occlusion: "white", emissive: "white"))),
      Solid(environment: (panorama: "sky.hdr", intensity: 0.0001), fog: (visibility: 1000, start: 100)),
      Solid(transform: (rotation: Facing(0, -2, -1)),
        sun: (color: "#ff0000", intensity: 4, shadows: (resolution: 256, distance: 40))),
      Solid(transform: (position: (-20, 10, 20)), lamp: (${LAMP}, color: "#00ff00")),
      Solid(transform: (position: (-10, 10, 25), rotation: Facing(0, 0, -1)),
        spot: (${LAMP}, color: "#0000ff", inner_angle: Degrees(50), outer_angle: Degrees(55)))`,
    facts(shot) {
      /** @type {(point: import('../support/stage.js').Point) => boolean[]} */
      const lights = (point) => channels(shot.at(point)).map((it) => it > 100);
      assert.deepEqual(lights([-10, -10]), [false, true, true]);
      assert.deepEqual(lights([0, 10]), [true, false, true]);
      assert.deepEqual(lights([-10, 12.75]), [true, true, false]);
    },
  },
  {
    name: "the browser's compiler gives the line of a mistake in a mesh's shader",
    objects: `${eye()}, ${block('(0, 0, 0)', '#ffffff', 'misspelt: Misspelt')}`,
    complaints: [/misspelt\.glsl:3: 'colour' : +no such field/],
    facts: (shot) => assert.equal(shot.area(MAGENTA), 64),
  },
];
