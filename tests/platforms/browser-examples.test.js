// The examples in a browser.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Tab, serve } from './support/browser.js';
import { assertAlike, countColours, decode } from './support/pictures.js';
import { ROOT, SCRATCH, built, run, shipExample, until } from './support/programs.js';

const SAVE = '/mangle-arena/save.ron';
/** @type {Record<string, Promise<string>>} */
const sites = {};
/** @param {string} name */
const siteOf = (name) => (sites[name] ??= serve(shipExample('web', name)));

/** @param {Tab} tab */
const untilDrawn = (tab) => until('a picture shows', async () => countColours(await tab.picture()) > 200);

test('arena is played with keys, and its save survives a reload', async (t) => {
  const tab = await Tab.open(t, { viewport: { width: 480, height: 270 } });
  const { page } = tab;
  /** Saves, and returns the wave's name and the player's place. */
  const save = async () => {
    await page.evaluate((key) => localStorage.removeItem(key), `mangle-1:${SAVE}`);
    await page.keyboard.press('F5');
    const text = String(await until('F5 saves', () => tab.stored(SAVE)));
    return { text, x: Number(/"Player":.*?"position": \[(.*?),/s.exec(text)[1]) };
  };
  await page.goto(await siteOf('arena'));
  await untilDrawn(tab);
  await page.keyboard.press('Enter');
  const start = await save();
  await page.keyboard.down('KeyD');
  await until('the ship has flown right', async () => (await save()).x > start.x + 100);
  await page.keyboard.up('KeyD');
  await page.keyboard.press('KeyP');
  const paused = await save();

  await page.reload();
  await untilDrawn(tab);
  // On the title screen F5 saves nothing, so this save comes from the loaded game.
  await page.keyboard.press('F9');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  assert.equal((await save()).x, paused.x);
  assert.deepEqual(tab.complaints, []);
});

const FRAMES = { showcase: 10, physics: 60, scripted: 120, shaders: 20, tilemap: 10, arena: 60 };
for (const [name, frames] of Object.entries(FRAMES)) {
  test(`${name} draws what it draws natively`, async (t) => {
    const flags = ['--headless', '--seed=1', '--size=640x360', `--frames=${frames}`];
    const native = join(SCRATCH, `${name}.png`);
    run([built(name), ...flags, `--screenshot=${native}`], { cwd: join(ROOT, 'examples') });

    const tab = await Tab.open(t);
    await tab.page.goto(`${await siteOf(name)}?${flags.join('&')}&--screenshot=/shot.png`, { waitUntil: 'commit' });
    const words = await tab.lastWords();
    const shot = await tab.stored('/shot.png');
    assert.ok(shot, words);
    t.diagnostic(assertAlike(decode(shot), decode(readFileSync(native))));
    assert.deepEqual(tab.complaints, []);
  });
}

for (const [name, flags] of [['showcase', ''], ['arena', '?--edit']]) {
  test(`${name}${flags} is drawn again after its context is lost`, async (t) => {
    const tab = await Tab.open(t, { viewport: { width: 640, height: 360 } });
    await tab.page.goto((await siteOf(name)) + flags);
    await untilDrawn(tab);
    const colours = countColours(await tab.picture());
    await tab.loseContext();
    await until('the picture is gone', async () => countColours(await tab.picture()) < colours / 2);
    await tab.restoreContext();
    await until('the picture is back', async () => countColours(await tab.picture()) > 0.8 * colours);
    assert.deepEqual(tab.complaints.filter((it) => !/CONTEXT_LOST|delete: object does not belong/.test(it)), []);
  });
}
