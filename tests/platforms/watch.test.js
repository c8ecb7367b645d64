// `cargo mangle watch`, on a game from `cargo mangle new` that is edited as it runs.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Tab } from './support/browser.js';
import { Desktop } from './support/desktop.js';
import { find } from './support/pictures.js';
import { ROOT, SCRATCH, built, run, start, until } from './support/programs.js';

const [SKIN, BANNER, RED, GREEN, BLUE] = [0x4fd6ff, 0x301010, 0xff0000, 0x00ff00, 0x0000ff];
/** The last line of the system `show_score`. */
const DRAW = 'canvas.draw(&text, vec2(0.0, 325.0));';

/** A new game whose source can be edited. */
class Game {
  /** @param {string} name */
  constructor(name) {
    this.cwd = join(SCRATCH, name);
    run([built('cargo-mangle'), 'new', this.cwd, '--engine', ROOT]);
    copyFileSync(join(ROOT, 'Cargo.lock'), join(this.cwd, 'Cargo.lock'));
  }

  /** @param {...[string, string]} replacements */
  edit(...replacements) {
    const file = join(this.cwd, 'src/main.rs');
    let text = readFileSync(file, 'utf8');
    for (const [from, to] of replacements) {
      assert.ok(text.includes(from), from);
      text = text.replaceAll(from, to);
    }
    writeFileSync(file, text);
  }

  /**
   * The profiles and the target are those of the other tests, whose builds are then reused.
   * @param {import('node:test').TestContext} t
   * @param {string[]} flags
   * @param {Record<string, string>} variables
   */
  watch(t, flags, variables = {}) {
    const env = { ...process.env, ...variables };
    this.tool = start([built('cargo-mangle'), 'watch', '--release', ...flags], { cwd: this.cwd, env, detached: true });
    t.after(() => this.tool.kill());
  }

  /** @type {<T>(what: string, look: () => T | Promise<T>) => Promise<T>} */
  until(what, look) {
    return until(() => `${what}, after ${this.tool.output}`, look);
  }
}

/**
 * Walks left, changes a system, breaks the build, walks on, and mends the build with a new field.
 * @param {Game} game
 * @param {() => Promise<import('./support/pictures.js').Picture>} look
 * @param {(isDown: boolean) => unknown} holdLeft
 * @returns {Promise<(colour: number) => Promise<void>>} waits for a colour, and checks the player's place
 */
async function carryOn(game, look, holdLeft) {
  const player = async () => find(await look(), SKIN);
  let place = await game.until('the player shows', player);
  const walk = async () => {
    // Taps, since a key that is held during a slow screenshot could take the player to the edge.
    await game.until('the player walks', async () => {
      await holdLeft(true);
      await sleep(100);
      await holdLeft(false);
      return (await player())[0] < place[0];
    });
    let stills = 0;
    await game.until('the player rests', async () => {
      const before = place;
      place = await player();
      stills = String(before) === String(place) ? stills + 1 : 0;
      return stills > 5;
    });
  };
  const expect = async (colour) => {
    const picture = await game.until(`the game shows ${colour.toString(16)}`, async () => {
      const picture = await look();
      return find(picture, colour) && find(picture, SKIN) && picture;
    });
    assert.deepEqual(find(picture, SKIN), place);
  };

  await walk();
  game.edit([DRAW, `${DRAW} canvas.draw(Circle::new(20.0, Color::hex(0xff0000)), vec2(0.0, -300.0));`]);
  await expect(RED);

  game.edit(['    speed: Speed,\n', '    speed: Speed,\n    paint: Paint,\n']);
  await expect(BANNER);
  assert.match(game.tool.output, /cannot find type `Paint`/);
  await walk();
  await expect(RED);

  // The field has no default, so its value can only be the one in `new_game`.
  const paint = `#[derive(Alias, Serialize, Deserialize)] struct Paint(u32);
    #[system(stage = Render)] fn show_paint(paint: &Paint, #[extra] canvas: &mut Canvas) {
      canvas.draw(Circle::new(20.0, Color::hex(*paint)), vec2(90.0, -300.0)); }`;
  game.edit(['struct Game;', `struct Game; ${paint}`], ['show_score))', 'show_score, show_paint))'], ['Speed(500.0)', 'Speed(500.0), paint: Paint(0x00ff00)']);
  await expect(GREEN);
  assert.equal(find(await look(), BANNER), undefined);
  return expect;
}

test('on the desktop the game carries on, in the same place', async (t) => {
  const [desktop, game] = [await Desktop.open(), new Game('Watched')];
  game.edit(['let step =', 'assert!(!keys.just_pressed(Key::Space)); let step =']);
  const CARGO_BUILD_TARGET = run(['rustc', '--print', 'host-tuple']);
  game.watch(t, ['--', '--size=640x360'], { DISPLAY: desktop.env.DISPLAY, XDG_DATA_HOME: desktop.home, CARGO_BUILD_TARGET });
  await desktop.focus(game.tool, 'Watched', (picture) => find(picture, SKIN));
  const home = find(desktop.picture(), SKIN);
  desktop.xdotool('getactivewindow windowmove --sync 70 90 windowsize --sync 740 680');
  await game.until('the window has grown', () => find(desktop.picture(), SKIN)?.[2] > home[2] + 5);
  const middle = find(desktop.picture(), SKIN);
  const expect = await carryOn(game, async () => desktop.picture(), (isDown) => desktop.xdotool(`${isDown ? 'keydown' : 'keyup'} Left`));

  desktop.xdotool('key space');
  await game.until('the panic shows', () => /stopped until the next build/.test(game.tool.output) && find(desktop.picture(), BANNER));
  game.edit(['0xff0000', '0x0000ff']);
  await expect(BLUE);

  game.edit(['best_file', 'record_file']);
  const [, kept] = await game.until('the save is kept', () => /unknown field `best_file`[^]*--resume (.*)`/.exec(game.tool.output));
  assert.match(readFileSync(kept, 'utf8'), /"paint": 65280/);
  await game.until('it starts afresh', () => find(desktop.picture(), BANNER) && String(find(desktop.picture(), SKIN)) === String(middle));

  // Ctrl+C goes to the whole process group, which must then be empty.
  game.tool.ref();
  process.kill(-game.tool.pid, 'SIGINT');
  assert.deepEqual(await once(game.tool, 'exit'), [0, null]);
  assert.throws(() => process.kill(-game.tool.pid, 0), { code: 'ESRCH' });
});

test('in a browser the game carries on', async (t) => {
  const [tab, game] = [await Tab.open(t, { viewport: { width: 640, height: 720 } }), new Game('Served')];
  game.watch(t, ['--web', '--port', '0']);
  const [url] = await game.until('a URL is printed', () => /http:\S+(?=\n)/.exec(game.tool.output));
  await tab.page.goto(url);
  // A screenshot fails or never ends while the page reloads.
  const look = () => until('there is a page', () => tab.picture(3000).catch(() => undefined));
  await carryOn(game, look, (isDown) => tab.page.keyboard[isDown ? 'down' : 'up']('ArrowLeft'));
  assert.deepEqual(tab.complaints, []);
});
