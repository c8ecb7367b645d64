// A private X server with a window manager, and Wine.

import { existsSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after } from 'node:test';
import { ROOT, SCRATCH, run, start, until } from './programs.js';

export class Desktop {
  /** The variables for a program on this desktop. */
  env = {};
  home = mkdtempSync(join(SCRATCH, 'home-'));

  static async open() {
    const desktop = new Desktop();
    const { home } = desktop;
    const flags = '-displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset -fbdir'.split(' ');
    const server = start(['Xvfb', ...flags, home], { stdio: ['ignore', 'pipe', 'ignore'] });
    const number = await until('Xvfb is ready', () => server.output.trim());
    // A player has none of cargo's variables.
    desktop.env = { PATH: process.env.PATH, HOME: home, DISPLAY: `:${number}` };
    desktop.start(['openbox', '--sm-disable', '--startup', 'touch ready']);
    await until('the window manager is ready', () => existsSync(join(home, 'ready')));
    return desktop;
  }

  /** Sets up a new Windows in the home folder. */
  addWine() {
    const libraries = join(this.home, 'libraries');
    mkdirSync(libraries);
    const definition = join(ROOT, 'tests/platforms/bcryptprimitives.def');
    run(['x86_64-w64-mingw32-gcc', '-shared', definition, '-o', join(libraries, 'bcryptprimitives.dll')]);
    Object.assign(this.env, {
      WINEPREFIX: join(this.home, 'wine'),
      WINEPATH: `Z:${libraries}`,
      WINEDEBUG: '-all',
      WINEDLLOVERRIDES: 'mscoree,mshtml=;winemenubuilder.exe=',
      USER: 'player',
    });
    this.run(['wineboot', '--init'], { stdio: 'ignore' });
    after(() => this.run(['sh', '-c', 'wineserver -k; wineserver -w']));
    return this;
  }

  /** @returns {string} Windows' folder for saves */
  appData() {
    const path = this.run(['wine', 'cmd', '/c', 'echo %APPDATA%']);
    return join(this.env.WINEPREFIX, path.replace('C:', 'drive_c').replaceAll('\\', '/'));
  }

  /**
   * Starts a Windows program with no standard error, as Explorer does, and waits for a dialog.
   * @param {string} program
   * @param {RegExp} text
   */
  async expectDialog(program, text) {
    const env = { ...this.env, WINEDEBUG: '-all,trace+msgbox' };
    const wine = this.start(['wine', 'start', '/wait', '/unix', program], { env });
    const dialogs = () => wine.output.split('\n').filter((line) => line.includes(':msgbox:'));
    await until(() => `a dialog follows ${wine.output}`, () => dialogs().some((line) => text.test(line)));
  }

  /** @type {typeof run} */
  run(command, options = {}) {
    return run(command, { env: this.env, cwd: this.home, ...options });
  }

  /** @type {typeof start} */
  start(command, options = {}) {
    return start(command, { env: this.env, cwd: this.home, ...options });
  }

  /** @param {string} words */
  xdotool(words) {
    return this.run(['xdotool', ...words.split(' ')]);
  }

  /**
   * Waits for a game's window, and gives it the focus.
   * @param {ReturnType<typeof start>} game
   * @param {string} title a pattern for its title or its class, with no spaces
   * @param {(picture: import('./pictures.js').Picture) => unknown} isDrawn
   */
  async focus(game, title, isDrawn) {
    await until('the game is on the screen', () => {
      if (game.exitCode !== null) throw new Error(`the game ended with ${game.exitCode}: ${game.output}`);
      return isDrawn(this.picture());
    });
    this.xdotool(`search --onlyvisible ${title} windowactivate --sync %1`);
  }

  /** @returns {import('./pictures.js').Picture} the screen, from the dump that the server keeps */
  picture() {
    const dump = readFileSync(join(this.home, 'Xvfb_screen0'));
    const [headerBytes, width, height, colours] = [0, 4, 5, 19].map((index) => dump.readUInt32BE(4 * index));
    // Each pixel is stored as blue, green, red and a spare byte.
    const data = Buffer.concat([dump.subarray(headerBytes + 12 * colours).swap32().subarray(1), Buffer.of(0)]);
    return { width, height, data };
  }
}
