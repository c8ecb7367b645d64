// Fetches a game and starts it. It also defines `mangle`, through which the engine reaches the page.

const MAX_NOTICES = 4;
const NOTICE_MILLISECONDS = 15000;
/** These take over a third of V8's stack. */
const SPARE_CALLS = 4000;

/** The engine throws this to leave the game's `main`. It shows only if something else catches it. */
class LeftMain extends Error {
  /** @param {() => void} startGame */
  constructor(startGame) {
    super("`App::run` must be called by the game's `main`, and not by way of JavaScript");
    this.startGame = startGame;
  }
}

/**
 * @param {string} selector
 * @returns {HTMLElement}
 */
function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @type {{ name: string, folder: string, lengths: Record<string, number> }} */
const manifest = JSON.parse(element('#manifest').textContent ?? '');
/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
const files = new Map();
let isStopped = false;
/** The error that `main` returns can't be shown, and its likeliest cause is a missing file. */
let likelyCause = '';

/**
 * @param {string} name
 * @returns {string}
 */
function urlOf(name) {
  return `./${manifest.folder}/${name.split('/').map(encodeURIComponent).join('/')}`;
}

/**
 * @param {string} name
 * @param {(bytes: number) => void} onProgress
 */
async function download(name, onProgress = () => {}) {
  try {
    const response = await fetch(urlOf(name));
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const chunks = [];
    for (const reader = response.body.getReader(); ; ) {
      const { value } = await reader.read();
      if (!value) break;
      chunks.push(value);
      onProgress(value.length);
    }
    files.set(name, new Uint8Array(await new Blob(chunks).arrayBuffer()));
  } catch (cause) {
    throw new Error(`can't fetch ${name}: ${describe(cause)}`, { cause });
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
function describe(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
function crash(error) {
  if (isStopped) return;
  console.error(error);
  // Rust aborts without a panic when an allocation fails.
  const hint = describe(error).includes('unreachable') ? ' It may have run out of memory.' : '';
  mangle.stop(`The game crashed: ${describe(error)}.${hint}`);
}

globalThis.mangle = {
  canvas: /** @type {HTMLCanvasElement} */ (element('canvas')),
  gameName: () => manifest.name,
  isStopped: () => isStopped,
  fileLength: (name) => files.get(name)?.length,
  readFile: (name, offset, length) => files.get(name)?.subarray(offset, offset + length) ?? new Uint8Array(),
  fetchFile: (name) => void download(name).catch((error) => mangle.notify(describe(error))),
  noteMissing: (path) => (likelyCause = ` It looked for ${path}, which is not in the browser's storage.`),

  notify(text) {
    const list = element('#notices');
    if ([...list.children].some((notice) => notice.textContent === text)) return;
    if (list.children.length === MAX_NOTICES) list.firstElementChild?.remove();
    const notice = list.appendChild(document.createElement('p'));
    notice.textContent = text;
    notice.addEventListener('click', () => notice.remove());
    // The notices of a game that has stopped may be its cause.
    setTimeout(() => isStopped || notice.remove(), NOTICE_MILLISECONDS);
  },

  stop(text) {
    if (isStopped) return;
    isStopped = true;
    console.info(text);
    document.exitPointerLock?.();
    element('#stopped p').textContent = text;
    element('#stopped').hidden = false;
    element('#loading').hidden = true;
  },

  guard(call) {
    try {
      // After a panic, the game's memory is in no known state.
      if (!isStopped) call();
    } catch (error) {
      crash(error);
    }
  },

  hasStackRoom() {
    /** @type {(calls: number) => number} */
    const descend = (calls) => calls && 1 + descend(calls - 1);
    try {
      return descend(SPARE_CALLS) > 0;
    } catch {
      return false;
    }
  },

  leaveMain(then) {
    throw new LeftMain(then);
  },
};

/** @returns {Promise<(argc: number, argv: number) => number>} the game's `main` */
async function load() {
  if (location.protocol === 'file:') {
    throw new Error('a browser loads it only from a web server; use `cargo mangle run --web`');
  }
  if (typeof WebAssembly !== 'object') throw new Error('this browser has no WebAssembly');
  const bar = /** @type {HTMLProgressElement} */ (element('progress'));
  bar.max = Object.values(manifest.lengths).reduce((sum, length) => sum + length);
  const downloads = Object.keys(manifest.lengths).map((name) => download(name, (bytes) => (bar.value += bytes)));
  const [bindings] = await Promise.all([import(urlOf('game.js')), ...downloads]);
  const module = await WebAssembly.compile(files.get('game_bg.wasm') ?? new Uint8Array());
  files.delete('game_bg.wasm');
  element('#loading').hidden = true;
  const { main } = await bindings.default({ module_or_path: module });
  return main;
}

element('#stopped button').addEventListener('click', () => location.reload());
load().then(
  (main) => {
    try {
      main(0, 0);
      mangle.stop(`The program has ended without opening a window.${likelyCause}`);
    } catch (error) {
      if (error instanceof LeftMain) mangle.guard(error.startGame);
      else crash(error);
    }
  },
  (error) => mangle.stop(`The game didn't load: ${describe(error)}`),
);
