// A game from `cargo mangle new`, outside the checkout, and each of its zips.

import assert from 'node:assert/strict';
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { Tab, serve } from './support/browser.js';
import { Desktop } from './support/desktop.js';
import { find } from './support/pictures.js';
import { ROOT, SCRATCH, built, run, start, until } from './support/programs.js';

/** The player's colour. It shows only if the picture was read from the pack. */
const SKIN = 0x4fd6ff;
const cwd = join(SCRATCH, 'Coin Run');
run([built('cargo-mangle'), 'mangle', 'new', cwd, '--engine', ROOT]);
// The versions that are already built.
copyFileSync(join(ROOT, 'Cargo.lock'), join(cwd, 'Cargo.lock'));

/**
 * @param {string} platform
 * @param {string[]} flags
 * @returns {string} a new folder with the zip's contents
 */
function download(platform, ...flags) {
  run([built('cargo-mangle'), 'mangle', 'dist', platform, ...flags], { cwd });
  const folder = mkdtempSync(join(SCRATCH, 'download-'));
  run(['unzip', join(cwd, `dist/coin-run-${platform}.zip`), '-d', folder]);
  return folder;
}

/**
 * @param {Desktop} desktop
 * @param {string[]} command
 * @param {string} saves the system's folder
 * @param {string} title of the X window
 */
async function collectCoin(desktop, command, saves, title = 'Coin.Run') {
  const game = desktop.start(command);
  await desktop.focus(game, title, (picture) => find(picture, SKIN));
  desktop.xdotool('keydown Right');
  await until('the best score is kept', () => existsSync(join(saves, 'coin-run/best.txt')));
  game.kill();
}

/**
 * @param {string} port on this machine
 * @param {string} path
 * @param {string} name for the `Host` header
 * @returns {Promise<number>}
 */
function statusOf(port, path, name) {
  const request = { host: '127.0.0.1', port, path, headers: { host: name } };
  return new Promise((resolve) => get(request, (response) => resolve(response.resume().statusCode)));
}

test('its own test passes', () => {
  const host = run(['rustc', '--print', 'host-tuple']);
  assert.match(run(['cargo', 'test', '--release', '--target', host], { cwd }), /1 passed/);
});

test('it runs from the zip for the web', async (t) => {
  const folder = download('web');
  assert.match(readFileSync(join(folder, 'LICENCES.txt'), 'utf8'), /^glam [\d.]+: MIT[^]*Bitstream/m);
  const tab = await Tab.open(t, { viewport: { width: 640, height: 360 } });
  await tab.page.goto(await serve(folder));
  await until('the player shows', async () => find(await tab.picture(), SKIN));
  await tab.page.keyboard.down('ArrowRight');
  await until('the best score is kept', () => tab.stored('/coin-run/best.txt'));
  assert.deepEqual([await tab.page.title(), tab.complaints], ['Coin Run', []]);
});

test('`run --web` serves it to this machine alone', async (t) => {
  const server = start([built('cargo-mangle'), 'run', '--web', '--release', '--port', '0', '--', '--seed', '7'], { cwd });
  t.after(() => server.kill());
  const [url] = await until(() => `a URL follows ${server.output}`, () => /http:\S+(?=\n)/.exec(server.output));
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/\?--seed=7$/);
  const tab = await Tab.open(t);
  await tab.page.goto(url);
  await until('the player shows', async () => find(await tab.picture(), SKIN));

  const { port } = new URL(url);
  assert.equal(await statusOf(port, '/../../../Cargo.toml', 'localhost'), 404);
  assert.equal(await statusOf(port, '/', 'elsewhere.test'), 403);
});

test('it runs from the zip for Linux', async () => {
  const desktop = await Desktop.open();
  await collectCoin(desktop, [join(download('linux'), 'coin-run/coin-run')], join(desktop.home, '.local/share'));
});

test('with the `wayland` feature it runs where there is no X11', async () => {
  const desktop = await Desktop.open();
  // The compositor shows its screen in an X window, and takes its keys from there.
  desktop.env.XDG_RUNTIME_DIR = desktop.home;
  desktop.start(['weston', '--backend=x11-backend.so', '--use-pixman', '--no-config', '--socket=compositor']);
  await until('the compositor is ready', () => existsSync(join(desktop.home, 'compositor')));
  const program = join(download('linux', '--features=mangle-render/wayland'), 'coin-run/coin-run');
  const command = ['env', '--unset=DISPLAY', 'WAYLAND_DISPLAY=compositor', program, '--size=640x360'];
  await collectCoin(desktop, command, join(desktop.home, '.local/share'), 'weston');
});

test('it runs from the zip for Windows', async () => {
  const desktop = (await Desktop.open()).addWine();
  const folder = join(download('windows'), 'coin-run');
  await collectCoin(desktop, ['wine', join(folder, 'coin-run.exe')], desktop.appData());

  // Explorer extracts only the program when it is opened inside the zip.
  rmSync(join(folder, 'assets.pack'));
  await desktop.expectDialog(join(folder, 'coin-run.exe'), /extract all of the zip/);
});

test('its bundle for macOS is laid out and signed, given a linker and `codesign`', () => {
  // Apple's tools are only on a Mac, so a program with no dependencies and two stand-ins do.
  const folder = join(SCRATCH, 'mac');
  mkdirSync(join(folder, 'src'), { recursive: true });
  const manifest = readFileSync(join(cwd, 'Cargo.toml'), 'utf8').replace(/\[dependencies\][^]*/, '');
  writeFileSync(join(folder, 'Cargo.toml'), manifest);
  writeFileSync(join(folder, 'src/main.rs'), 'fn main() {}');
  cpSync(join(cwd, 'assets'), join(folder, 'assets'), { recursive: true });
  writeFileSync(join(folder, 'link'), '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done; touch "$2"', { mode: 0o755 });
  writeFileSync(join(folder, 'codesign'), '#!/bin/sh\ntouch "$4/Contents/signed"', { mode: 0o755 });
  const env = { ...process.env, PATH: `${folder}:${process.env.PATH}`, CARGO_TARGET_AARCH64_APPLE_DARWIN_LINKER: join(folder, 'link') };
  run([built('cargo-mangle'), 'dist', 'macos', '--target', 'aarch64-apple-darwin'], { cwd: folder, env });

  const contents = join(folder, 'dist/macos/Coin Run.app/Contents');
  const files = 'Info.plist MacOS MacOS/coin-run Resources Resources/assets.pack Resources/icon.icns signed';
  assert.equal(readdirSync(contents, { recursive: true }).sort().join(' '), files);
  assert.match(readFileSync(join(contents, 'Info.plist'), 'utf8'), /CFBundleExecutable<\/key><string>coin-run</);
});
