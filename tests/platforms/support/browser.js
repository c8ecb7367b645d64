// Headless Chromium, a plain server on the loopback address, and a game in a tab.

import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { decode } from './pictures.js';
import { PATIENCE, run, until } from './programs.js';

const FLAGS = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--autoplay-policy=document-user-activation-required',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
/** No host is relied on to know more. */
const MEDIA_TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run(['sh', '-c', 'command -v chromium']),
  args: FLAGS,
});
after(() => browser.close());

/**
 * @param {string} folder
 * @param {Record<string, string>} pages to serve besides the folder's
 * @returns {Promise<string>} the folder's URL, which is not the site's root
 */
export async function serve(folder, pages = {}) {
  const server = createServer((request, response) => {
    const name = new URL(request.url, 'http://127.0.0.1').pathname.replace(/^\/games\//, '') || 'index.html';
    const file = join(folder, name);
    const body = pages[name] ?? (existsSync(file) ? readFileSync(file) : undefined);
    response.writeHead(body ? 200 : 404, { 'Content-Type': MEDIA_TYPES[extname(name)] ?? 'text/plain' }).end(body);
  });
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready).unref());
  return `http://127.0.0.1:${server.address().port}/games/`;
}

export class Tab {
  /** What the page has logged, and no call to `hear` has taken. */
  lines = [];
  /** All of the page's warnings and errors. */
  complaints = [];

  /**
   * An empty tab with its own storage, which closes with the test.
   * @param {import('node:test').TestContext} test
   * @param {import('playwright-core').BrowserContextOptions} options
   */
  static async open(test, options = {}) {
    const context = await browser.newContext({ viewport: { width: 320, height: 180 }, ...options });
    test.after(() => context.close());
    context.setDefaultTimeout(PATIENCE);
    return new Tab(await context.newPage());
  }

  /** @param {import('playwright-core').Page} page */
  constructor(page) {
    this.page = page;
    page.on('pageerror', (error) => this.complaints.push(String(error)));
    page.on('console', (message) => {
      // Reading pixels back makes the browser remark on speed.
      if (message.text().includes('GPU stall')) return;
      this.lines.push(message.text());
      if (['warning', 'error'].includes(message.type())) this.complaints.push(message.text());
    });
  }

  /**
   * @param {string} start
   * @returns {Promise<string[]>} the lines up to the first that starts so
   */
  async hear(start) {
    const index = () => this.lines.findIndex((line) => line.startsWith(start));
    await until(() => `"${start}" follows ${JSON.stringify(this.lines)}`, () => index() >= 0);
    return this.lines.splice(0, index() + 1);
  }

  /**
   * @param {string} command for the probe
   * @returns {Promise<string>} the answer
   */
  async ask(command) {
    await this.page.keyboard.type(`${command}\n`);
    return (await this.hear('= ')).at(-1).slice(2);
  }

  /** @param {number} [timeout] in milliseconds */
  async picture(timeout) {
    return decode(await this.page.screenshot({ timeout }));
  }

  /** Takes the game's WebGL2 context away, as a reset of the graphics card does. */
  loseContext() {
    return this.page.evaluate(() => {
      window.loser = mangle.canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
      window.loser.loseContext();
    });
  }

  restoreContext() {
    return this.page.evaluate(() => window.loser.restoreContext());
  }

  /** @returns {Promise<string>} the message with which the game has stopped */
  lastWords() {
    return this.page.locator('#stopped p:visible').innerText();
  }

  /** @returns {Promise<string>} the latest message over the game */
  notice() {
    return this.page.locator('#notices p').last().innerText();
  }

  /**
   * @param {string} path
   * @returns {Promise<Buffer | undefined>} a file that the game has written
   */
  async stored(path) {
    const text = await this.page.evaluate((key) => localStorage.getItem(key), `mangle-1:${path}`);
    return text === null ? undefined : Buffer.from(text, 'latin1');
  }
}
