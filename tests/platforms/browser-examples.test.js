// The examples in a browser.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Tab, serve } from './support/browser.js';
import { assertAlike, countColours, decode } from './support/pictures.js';
import { ROOT, SCRATCH, built, run, shipExample, until } from './support/programs.js';

const [SAVE, SETTINGS] = ['/mangle-arena/save.ron', '/mangle-arena/settings.ron'];
/** @type {Record<string, Promise<string>>} */
const sites = {};
/** @param {string} name */
const siteOf = (name) => (sites[name] ??= serve(shipExample('web', name)));

/** @param {Tab} tab */
const untilDrawn = (tab) => until('a picture shows', async () => countColours(await tab.picture()) > 200);

/** @param {Tab} tab */
const twoFrames = ({ page }) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * Saves arena, and returns the player's place.
 * @param {Tab} tab
 */
async function save(tab) {
  await tab.page.evaluate((key) => localStorage.removeItem(key), `mangle-1:${SAVE}`);
  await tab.page.keyboard.press('F5');
  const text = String(await until('F5 saves', () => tab.stored(SAVE)));
  return { x: Number(/"Player":.*?"position": \[(.*?),/s.exec(text)[1]) };
}

test('arena is played with keys, and its save survives a reload', async (t) => {
  const tab = await Tab.open(t, { viewport: { width: 480, height: 270 } });
  const { page } = tab;
  await page.goto(await siteOf('arena'));
  await untilDrawn(tab);
  await page.keyboard.press('Enter');
  await twoFrames(tab);
  const start = await save(tab);
  await page.keyboard.down('KeyD');
  await until('the ship has flown right', async () => (await save(tab)).x > start.x + 100);
  await page.keyboard.up('KeyD');
  await page.keyboard.press('KeyP');
  await twoFrames(tab);
  const paused = await save(tab);

  await page.reload();
  await untilDrawn(tab);
  // On the title screen F5 saves nothing, so this save comes from the loaded game.
  await page.keyboard.press('F9');
  await twoFrames(tab);
  assert.equal((await save(tab)).x, paused.x);
  assert.deepEqual(tab.complaints, []);
});

test("arena's settings are worked by touch and kept, and its ship is flown by touch", async (t) => {
  const tab = await Tab.open(t, { viewport: { width: 480, height: 270 }, hasTouch: true });
  const { page } = tab;
  const devtools = await page.context().newCDPSession(page);
  /** @type {(type: string, ...points: number[][]) => Promise<void>} in the game's screen units */
  const touch = async (type, ...points) => {
    const touchPoints = points.map(([x, y]) => ({ x: 240 + x * 0.375, y: 135 - y * 0.375 }));
    await devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
    await twoFrames(tab);
  };
  /** @type {(...path: number[][]) => Promise<void>} */
  const swipe = async (first, ...rest) => {
    await touch('touchStart', first);
    for (const point of rest) await touch('touchMove', point);
    await touch('touchEnd');
  };
  /** @type {(pattern: RegExp) => Promise<unknown>} */
  const untilKept = (pattern) =>
    until(`the settings have ${pattern}`, async () => pattern.test(String(await tab.stored(SETTINGS))));
  const [play, settings, flyUp, fullscreen, back] = [[-270, -25], [-270, -125], [0, 44], [0, 145], [0, -300]];

  await page.goto(await siteOf('arena'));
  await untilDrawn(tab);
  await swipe(settings);
  await swipe([140, 245], [90, 245], [43, 245]);
  await swipe(flyUp);
  await page.keyboard.press('KeyI');
  await untilKept(/music_volume: 0\.[45].*Key\(I\)/s);
  await swipe(back);
  await swipe(play);
  const start = await save(tab);
  await touch('touchStart', [-480, -200]);
  await touch('touchMove', [-380, -200]);
  await until('the ship has flown right', async () => (await save(tab)).x > start.x + 100);
  await touch('touchEnd');

  await page.reload();
  await untilDrawn(tab);
  await swipe(settings);
  await swipe(fullscreen);
  // The file is written anew from what the game holds.
  await untilKept(/fullscreen: true.*music_volume: 0\.[45].*Key\(I\)/s);
  assert.deepEqual(tab.complaints, []);
});

test('platformer is played with keys, and a slot survives a reload', async (t) => {
  const tab = await Tab.open(t, { viewport: { width: 320, height: 180 } });
  const { page } = tab;
  /** @param {string} keys */
  const press = async (keys) => {
    for (const key of keys.split(' ')) {
      await page.keyboard.press(key);
      await twoFrames(tab);
      await twoFrames(tab);
    }
  };
  const SLOT = '/mangle-platformer/slot-1.ron';
  /** Saves from the pause menu's first button, and returns there. */
  const saveSlot = async () => {
    await page.evaluate((key) => localStorage.removeItem(key), `mangle-1:${SLOT}`);
    await press('ArrowDown Enter Enter ArrowUp');
    const text = String(await until('the slot is written', () => tab.stored(SLOT)));
    return JSON.parse(/"Hero":.*?"position": (\[.*?\])/s.exec(text)[1]);
  };
  const open = async () => {
    await page.goto(await siteOf('platformer'));
    await until('the title shows', async () => countColours(await tab.picture()) > 30);
  };

  await open();
  await press('Enter');
  // The hero starts three tiles from a wall, and on the ground.
  await page.keyboard.down('ArrowLeft');
  const atWall = await until('the hero stands at the wall', async () => {
    await press('Escape');
    const [x, y] = await saveSlot();
    await press('Enter');
    return Math.abs(x - 20) < 0.2 && Math.abs(y + 185) < 0.2 && [x, y];
  });
  await page.keyboard.up('ArrowLeft');

  await open();
  await press('ArrowDown Enter Enter');
  assert.deepEqual(await saveSlot(), atWall);
  assert.deepEqual(tab.complaints, []);
});

const FRAMES = { showcase: 10, explorer: 10, physics: 60, scripted: 120, shaders: 20, tilemap: 10, arena: 60 };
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
