// The examples under Wine.

import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Desktop } from './support/desktop.js';
import { assertAlike, countColours, decode } from './support/pictures.js';
import { ROOT, SCRATCH, built, run, shipExample, until } from './support/programs.js';

const desktop = (await Desktop.open()).addWine();
const arena = shipExample('windows', 'arena');

test('arena opens, answers keys, and saves and loads in AppData', async () => {
  const save = join(desktop.appData(), 'mangle-arena/save.ron');
  const game = desktop.start(['wine', join(arena, 'arena.exe'), '--size', '480x270']);
  await desktop.focus(game, 'Arena', (picture) => countColours(picture) > 1000);
  // A menu takes keys from the frame after it opens, and a busy machine's frames are long.
  /** @param {string} keys */
  const pressSlowly = (keys) => desktop.xdotool(`key --delay 600 ${keys}`);
  await until('F5 saves', () => {
    pressSlowly('Return F5');
    return existsSync(save);
  });

  // The next save drops the comment, and has the new name only if this one was loaded.
  const text = () => readFileSync(save, 'utf8');
  writeFileSync(save, `${text().replaceAll('First contact', 'Renamed')}// By hand.\n`);
  desktop.xdotool('key F9 F5');
  await until('F5 saves again', () => !text().includes('By hand'));
  assert.ok(text().includes('Renamed'));

  // By way of the pause menu and the title.
  await until('Escape quits', () => {
    if (game.exitCode === null) pressSlowly('Escape Up Return');
    return game.exitCode !== null;
  });
  assert.equal(game.exitCode, 0, game.output);
});

test('the program has an icon and no console', () => {
  const program = join(arena, 'arena.exe');
  const header = run(['sh', '-c', 'x86_64-w64-mingw32-objdump -p "$0" | head -60', program]);
  assert.match(header, /Subsystem.*Windows GUI/);
  assert.ok(parseInt(/(\w+) Resource Directory/.exec(header)[1], 16) > 10_000, header);
});

test('headless, showcase draws what it draws on Linux', (t) => {
  const flags = ['--headless', '--seed=1', '--size=640x360', '--frames=10'];
  const [actual, expected] = ['windows.png', 'linux.png'].map((name) => join(desktop.home, name));
  desktop.run(['wine', join(shipExample('windows', 'showcase'), 'showcase.exe'), ...flags, '--screenshot=windows.png']);
  run([built('showcase'), ...flags, `--screenshot=${expected}`], { cwd: join(ROOT, 'examples') });
  t.diagnostic(assertAlike(decode(readFileSync(actual)), decode(readFileSync(expected))));
});

test('a damaged pack is named, in a dialog if there is no console', async () => {
  const copy = join(SCRATCH, 'damaged');
  cpSync(arena, copy, { recursive: true });
  truncateSync(join(copy, 'assets.pack'), 1000);
  const program = join(copy, 'arena.exe');
  assert.throws(() => desktop.run(['wine', program, '--headless']), /assets\.pack.*damaged/);
  await desktop.expectDialog(program, /assets\.pack.*damaged/);
});
