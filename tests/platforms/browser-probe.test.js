// What a game hears from a browser, what it can ask of one, and how its failures are shown.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Tab, serve } from './support/browser.js';
import { find } from './support/pictures.js';
import { ship, until } from './support/programs.js';

const [RED, BLUE, WHITE] = [0xff0000, 0x0000ff, 0xffffff];
/** Where the probe's square is, in a tab of the probe's own size. */
const SQUARE = [190, 50, 20, 20];
const HOST_PAGE = `<body style="height: 5000px; margin: 0">
  <iframe src="index.html" style="width: 320px; height: 180px; border: 0"></iframe>`;
const site = await serve(ship('web', 'probe', ['-p', 'mangle-probe']), { 'host.html': HOST_PAGE });

/**
 * @param {Tab} tab
 * @param {number[]} box
 */
function untilSquareIsAt(tab, box) {
  return until(`the square is at ${box}`, async () => String(find(await tab.picture(), RED)) === String(box));
}

/**
 * A tab in which the probe is running.
 * @param {import('node:test').TestContext} t
 * @param {import('playwright-core').BrowserContextOptions & { prepare?: () => void, path?: string }} options
 */
async function play(t, { prepare = () => {}, path = '', ...options } = {}) {
  const tab = await Tab.open(t, options);
  await tab.page.addInitScript(prepare);
  await tab.page.goto(site + path);
  await until('the square shows', async () => find(await tab.picture(), RED));
  tab.lines.length = 0;
  return tab;
}

describe('input', () => {
  test('keys and text arrive in order', async (t) => {
    const tab = await play(t);
    for (const keys of ['KeyA', 'Shift+Digit1', 'Control+KeyS', 'F5']) await tab.page.keyboard.press(keys);
    const expected = "+A 'a' -A +LeftShift +Digit1 '!' -Digit1 -LeftShift +LeftControl +S -S -LeftControl +F5 -F5";
    assert.equal((await tab.hear('-F5')).join(' '), expected);

    const names = {
      ArrowLeft: 'Left', ShiftRight: 'RightShift', MetaLeft: 'LeftSuper', BracketLeft: 'LeftBracket',
      Backquote: 'GraveAccent', Quote: 'Apostrophe', Numpad7: 'Keypad7', NumpadAdd: 'KeypadAdd', PageUp: 'PageUp',
    };
    for (const [code, name] of Object.entries(names)) {
      await tab.page.keyboard.press(code);
      assert.equal((await tab.hear('-'))[0], `+${name}`);
    }
  });

  test('the mouse clicks and scrolls where it points', async (t) => {
    const tab = await play(t);
    for (const [button, name] of [['left', 'Left'], ['middle', 'Middle'], ['right', 'Right']]) {
      await tab.page.mouse.click(200, 60, { button });
      assert.deepEqual((await tab.hear('-')).slice(-2), [`+${name} at [40, 30]`, `-${name} at [40, 30]`]);
    }
    await tab.page.mouse.wheel(100, 200);
    assert.equal((await tab.hear('wheel')).at(-1), 'wheel [1, -2]');
  });

  test('fingers are told apart, and the first is the mouse', async (t) => {
    const tab = await play(t, { hasTouch: true });
    const devtools = await tab.page.context().newCDPSession(tab.page);
    const touch = (type, ...touchPoints) => devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
    await touch('touchStart', { id: 1, x: 200, y: 60 });
    assert.ok((await tab.hear('+Left at [40, 30]')).includes('+finger 1 at [40, 30]'));
    await touch('touchStart', { id: 1, x: 200, y: 60 }, { id: 2, x: 160, y: 90 });
    assert.deepEqual(await tab.hear('+finger'), ['+finger 2 at [0, 0]']);
    await touch('touchMove', { id: 1, x: 200, y: 60 }, { id: 2, x: 110, y: 90 });
    assert.deepEqual(await tab.hear('finger'), ['finger 2 by [-50, 0]']);
    await touch('touchEnd');
    assert.ok((await tab.hear('-finger 2')).includes('-Left at [40, 30]'));
  });

  test('a gamepad comes, is read, rumbles and goes', async (t) => {
    const tab = await play(t, { prepare: () => (navigator.getGamepads = () => [null, window.pad]) });
    await tab.page.evaluate(() => {
      const playEffect = async (...effect) => console.info(`effect ${JSON.stringify(effect)}`);
      const buttons = Array.from({ length: 17 }, (_, index) => ({ value: Number(index === 0 || index === 7) }));
      const axes = [0, 0, 0, -1];
      window.pad = { id: 'Pad', connected: true, mapping: 'standard', axes, buttons, vibrationActuator: { playEffect } };
    });
    const heard = [...(await tab.hear('0: RightTrigger 1.0'))];
    for (const line of ['+pad 0', '0: +South', '0: RightY 1.0']) assert.ok(heard.includes(line), String(heard));
    assert.ok(!heard.some((line) => line.includes('LeftTrigger')), String(heard));
    await tab.ask('rumble');
    await tab.hear('effect ["dual-rumble",{"strongMagnitude":1,"weakMagnitude":0.5,"duration":250}]');
    await tab.page.evaluate(() => (window.pad = null));
    await tab.hear('-pad 0');
  });

  test('a captured cursor stays in place and gives its motion', async (t) => {
    const tab = await play(t);
    await tab.page.mouse.move(200, 60);
    await tab.ask('capture on');
    await tab.page.waitForFunction(() => document.pointerLockElement);
    await tab.page.mouse.move(230, 70);
    await tab.hear('to [40, 30] by [30, -10]');
    await tab.ask('capture off');
    await tab.page.waitForFunction(() => !document.pointerLockElement);
  });

  test('in an iframe, the keys and the wheel leave the outer page where it is', async (t) => {
    const tab = await play(t, { path: 'host.html', viewport: { width: 600, height: 400 } });
    await tab.page.mouse.click(200, 60);
    await tab.hear('-Left at [40, 30]');
    await tab.page.mouse.wheel(0, 300);
    for (const key of ['ArrowDown', 'Space', 'PageDown', 'End']) await tab.page.keyboard.press(key);
    await tab.hear('-End');
    // Scrolling is smooth, so it would need a moment.
    await sleep(300);
    assert.equal(await tab.page.evaluate(() => scrollY), 0);

    await tab.page.mouse.click(500, 300);
    await tab.hear('focused false');
    await tab.page.keyboard.press('ArrowDown');
    await tab.page.waitForFunction(() => scrollY > 0);
  });
});

describe('the window', () => {
  test('the picture follows the size and the scale of the display', async (t) => {
    const tab = await play(t, { deviceScaleFactor: 2 });
    await untilSquareIsAt(tab, SQUARE.map((it) => 2 * it));
    assert.equal(await tab.ask('scale'), '2');
    await tab.page.setViewportSize({ width: 640, height: 400 });
    await tab.hear('size [640, 400] in [1280, 800]');
    await until('the picture has bars', async () => String(find(await tab.picture(), BLUE)) === '0,40,1280,720');
    await tab.page.mouse.click(400, 140);
    await tab.hear('+Left at [40, 30]');
  });

  test('the game enters fullscreen, and learns that the player has left it', async (t) => {
    const tab = await play(t);
    await tab.ask('fullscreen on');
    await tab.page.waitForFunction(() => document.fullscreenElement);
    // A key that is held repeats before the page hears of the change, and must not undo it.
    await tab.page.evaluate(() => {
      document.addEventListener('fullscreenchange', () => dispatchEvent(new KeyboardEvent('keydown')), { capture: true });
      return document.exitFullscreen();
    });
    await until('the game knows', async () => (await tab.ask('fullscreen')) === 'false');
  });

  test('a title is text', async (t) => {
    const tab = await play(t);
    await tab.ask('title <b>&amp;');
    await until('the title changes', async () => (await tab.page.title()) === '<b>&amp;');
  });

  test('a hidden tab tells the game, and no time passes in it', async (t) => {
    const tab = await play(t);
    // A headless browser hides no tab.
    const hide = (value) =>
      tab.page.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    await hide(true);
    await tab.hear('minimized true');
    await tab.page.keyboard.press('KeyA');
    await sleep(1000);
    assert.deepEqual(tab.lines, []);
    await hide(false);
    await tab.hear('minimized false');
  });

  test('a lost context is rebuilt with its images and its text', async (t) => {
    const tab = await play(t);
    await tab.ask('label H');
    const label = await until('the label shows', async () => find(await tab.picture(), WHITE));
    await tab.loseContext();
    assert.match(await tab.notice(), /paused until it is back/);
    await tab.restoreContext();
    await tab.page.locator('#notices p').click();
    await untilSquareIsAt(tab, SQUARE);
    assert.deepEqual(find(await tab.picture(), WHITE), label);
  });
});

describe('files and sound', () => {
  test('assets come from the pack, behind a progress bar', async (t) => {
    const tab = await Tab.open(t);
    let letThrough;
    const held = new Promise((resolve) => (letThrough = resolve));
    await tab.page.route('**/assets.pack', (route) => held.then(() => route.continue()));
    await tab.page.goto(site);
    await tab.page.waitForFunction(() => document.querySelector('progress').position > 0.9);
    assert.ok(await tab.page.locator('progress').isVisible());
    letThrough();
    await untilSquareIsAt(tab, SQUARE);
    assert.ok(!(await tab.page.locator('progress').isVisible()));
    assert.equal(await tab.ask('asset Greeting.txt'), 'Hello from the pack');
  });

  test('each kind of JPEG is decoded', async (t) => {
    const tab = await play(t);
    // Each is 16 by 8, and orange or its grey. One says that it must be turned.
    const kinds = { progressive: [16, 8, 255, 128, 0], cmyk: [16, 8, 255, 128, 0], grey: [16, 8, 128, 128, 128], turned: [8, 16, 255, 128, 0] };
    for (const [kind, expected] of Object.entries(kinds)) {
      const answer = await tab.ask(`image ${kind}.jpg`);
      const numbers = answer.match(/\d+/g) ?? [];
      assert.ok(expected.every((it, index) => Math.abs(it - numbers[index]) <= 3), `${kind}: ${answer}`);
    }
  });

  for (const model of ['arm.fbx arm', 'arm-draco.glb Bend', 'arm-meshopt.glb Bend']) {
    test(`${model} is decoded and morphed`, async (t) => {
      const tab = await play(t);
      await tab.ask(`model ${model}`);
      // The white quarter is 30 wide at rest. Natively, the joint and the morph target widen it to 80.
      const [, , width] = await until('the model shows', async () => find(await tab.picture(), WHITE));
      assert.ok(Math.abs(width - 80) <= 2, `the quarter is ${width} wide`);
      assert.deepEqual(tab.complaints, []);
    });
  }

  test('the whole font is fetched only for a rare glyph', async (t) => {
    const tab = await play(t);
    const fetched = [];
    tab.page.on('request', (request) => fetched.push(request.url().split('/').at(-1)));
    await tab.ask('label .');
    await until('the dot shows', async () => find(await tab.picture(), WHITE));
    assert.deepEqual(fetched, []);
    await tab.ask('label omega');
    // The box of a missing glyph is 50 wide.
    await until('the omega shows', async () => find(await tab.picture(), WHITE)[2] > 60);
    assert.deepEqual([fetched, tab.complaints], [['DejaVuSans.ttf'], []]);
  });

  test('any bytes survive a reload, which runs the shutdown stages', async (t) => {
    const tab = await play(t);
    for (const path of ['slots/b', 'slots/a', 'slots/old/c']) assert.equal(await tab.ask(`write ${path}`), 'done');
    const seed = await tab.ask('seed');
    await tab.page.reload();
    await untilSquareIsAt(tab, SQUARE);
    assert.equal(await tab.ask('read slots/a'), 'true');
    assert.equal(await tab.ask('list slots'), '["/probe/slots/a", "/probe/slots/b"]');
    assert.equal(await tab.ask('remove slots/a'), 'done');
    assert.match(await tab.ask('read slots/a'), /no such file/);
    assert.equal(String(await tab.stored('/probe/goodbye')), 'said');
    assert.notEqual(await tab.ask('seed'), seed);
  });

  test('the sample of storage format 1 is read', async (t) => {
    const prepare = () => localStorage.setItem('mangle-1:/probe/sample', String.fromCharCode(...Array(256).keys()));
    assert.equal(await (await play(t, { prepare })).ask('read sample'), 'true');
  });

  test('sound starts at the first gesture', async (t) => {
    const prepare = () => {
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (time) {
        console.info(`sample ${this.buffer.getChannelData(1).at(-1).toFixed(2)} ${this.context.state}`);
        start.call(this, time);
      };
      window.AudioContext = class extends AudioContext {
        constructor() {
          super();
          console.info(`context ${this.state}`);
        }
      };
    };
    const tab = await Tab.open(t);
    await tab.page.addInitScript(prepare);
    // Looking into the page would count as a gesture.
    await tab.page.goto(`${site}?--hum`);
    await tab.hear('context suspended');
    await sleep(300);
    assert.ok(!tab.lines.some((line) => line.startsWith('sample')));
    await tab.page.keyboard.press('KeyA');
    await tab.hear('sample 0.25 running');
  });
});

describe('failures', () => {
  test('a panic is shown as text, with its place', async (t) => {
    const tab = await play(t);
    await tab.page.keyboard.type('panic <i>Oh no</i>\n');
    assert.match(await tab.lastWords(), /^The game panicked at .*main\.rs:\d+.*\n<i>Oh no<\/i>$/);
    await tab.page.getByText('Start again').click();
    await untilSquareIsAt(tab, SQUARE);
  });

  test('a game that exits says so', async (t) => {
    const tab = await play(t);
    await tab.ask('exit');
    assert.equal(await tab.lastWords(), 'The game has ended.');
    assert.equal(String(await tab.stored('/probe/goodbye')), 'said');
  });

  test('a missing asset is named, and the game goes on', async (t) => {
    const tab = await play(t);
    await tab.ask('sprite hero.png');
    assert.match(await tab.notice(), /hero\.png/);
    assert.equal(await tab.ask('scale'), '1');
  });

  test('full storage is named, and the old file stays', async (t) => {
    const tab = await play(t);
    await tab.ask('write save');
    assert.match(await tab.ask('overfill save'), /storage for this site is full/);
    assert.match(await tab.notice(), /^Can't save \/probe\/save: .* is full/);
    assert.equal(await tab.ask('read save'), 'true');
  });

  test('a page that may not store data still plays', async (t) => {
    const prepare = () =>
      Object.defineProperty(window, 'localStorage', { get: () => window.structuredClone(() => {}) });
    const tab = await play(t, { prepare });
    assert.match(await tab.ask('write save'), /doesn't let this page store data/);
  });

  const scripts = {
    descent: /the sum is 1035/,
    endless: /operations/,
    hoarding: /hoarding/,
    nesting: /more than 128 deep/,
    recursion: /deep/,
  };
  for (const [file, cause] of Object.entries(scripts)) {
    test(`${file}.rhai ends with its own error, and the game goes on`, async (t) => {
      const tab = await play(t);
      await tab.ask(`script ${file}.rhai`);
      assert.match(await until('the error is logged', () => tab.complaints[0]), cause);
      assert.equal(await tab.ask('scale'), '1');
    });
  }

  test('if the game catches the exception that leaves `main`, it keeps its registry and no frame runs', async (t) => {
    const tab = await Tab.open(t);
    await tab.page.addInitScript(() => (window.requestAnimationFrame = () => console.info('frame')));
    await tab.page.goto(`${site}?--catch`);
    const [caught, ...rest] = await tab.hear('The program has ended');
    assert.match(caught, /^caught Err.*must be called by the game's `main`/);
    assert.deepEqual([rest.length, tab.complaints], [1, []]);
  });

  test('deep nesting in a file is an error', async (t) => {
    assert.match(await (await play(t)).ask('nest 50000'), /^error: .*deep/);
  });

  /** @type {Record<string, [(page: import('playwright-core').Page) => unknown, string, RegExp]>} */
  const starts = {
    'no WebGL2': [(page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null)), '', /no WebGL2/],
    'a file that the server lacks': [(page) => page.route('**/assets.pack', (it) => it.fulfill({ status: 404 })), '', /assets\.pack.*404/],
    'a damaged pack': [(page) => page.route('**/assets.pack', (it) => it.fulfill({ body: 'MANGLEPK\x01\0\0\0abc' })), '', /assets\.pack.*damaged/],
    'a damaged program': [(page) => page.route('**/*.wasm', (it) => it.fulfill({ body: 'abc' })), '', /didn't load/],
    'a file that main needs': [() => {}, '?--level=one.ron', /looked for one\.ron/],
    'an unknown flag': [() => {}, '?source=friend&--sead=1', /--sead/],
  };
  for (const [name, [prepare, query, cause]] of Object.entries(starts)) {
    test(`${name} is named`, async (t) => {
      const tab = await Tab.open(t);
      await prepare(tab.page);
      await tab.page.goto(site + query);
      assert.match(await tab.lastWords(), cause);
    });
  }
});
