// Facts about the pixels that WebGL2 draws. Each scene is in `scenes`, with its facts.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DRAWABLES, PIXEL_ART } from './scenes/drawables.js';
import { LIGHTS_2D } from './scenes/lights-2d.js';
import { PASSES } from './scenes/passes.js';
import { SHADERS_2D } from './scenes/shaders-2d.js';
import { SPACE } from './scenes/space.js';
import { Tab, serve } from './support/browser.js';
import { ship, until } from './support/programs.js';
import { VIEWPORT, show } from './support/stage.js';

// Pixel art is last, because images stay sharp after it.
const SCENES = [...DRAWABLES, ...SHADERS_2D, ...LIGHTS_2D, ...PASSES, ...SPACE, PIXEL_ART];
const site = await serve(ship('web', 'stage', ['-p', 'mangle-probe']));

test('pixels', async (t) => {
  const tab = await Tab.open(t, { viewport: VIEWPORT });
  await tab.page.goto(site);
  // A logged error would cover the picture.
  await tab.page.addStyleTag({ content: '#notices { display: none }' });
  for (const scene of SCENES) {
    await t.test(scene.name, async () => {
      const shot = await show(tab, scene);
      // The browser logs each WebGL error as a warning.
      const [complaints, expected] = [tab.complaints.splice(0), scene.complaints ?? []];
      assert.deepEqual(complaints.filter((it) => !expected.some((pattern) => pattern.test(it))), []);
      for (const pattern of expected) assert.match(complaints.join('\n'), pattern);
      scene.facts(shot);
    });
  }
  await t.test('a WebGL error would have been noticed', async () => {
    await tab.page.evaluate(() => mangle.canvas.getContext('webgl2').enable(0));
    await until('the error is logged', () => tab.complaints.some((it) => it.includes('INVALID_ENUM')));
  });
});
