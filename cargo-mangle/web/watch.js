// The page's side of `cargo mangle watch`: shows errors, and reloads for each build. It runs before
// `loader.js`, and defines `mangleWatch`, through which the engine hands its state over.

const BUILD = '{{build}}';
/** The item of `sessionStorage` that a page leaves for the next build's page. */
const KEY = 'mangle-watch';
const RETRY_MILLISECONDS = 500;
const NOTE_MILLISECONDS = 30000;

/** @type {{ tab: string, note?: string }} A reload by hand finds no item, and starts afresh. */
const { tab, note } = JSON.parse(sessionStorage.getItem(KEY) ?? 'null') ?? { tab: crypto.randomUUID() };
sessionStorage.removeItem(KEY);

const panel = document.body.appendChild(document.createElement('pre'));
panel.id = 'watch';
panel.role = 'alert';
panel.style.cssText = `position: fixed; inset: 0 0 auto; z-index: 1; max-height: 60%; margin: 0; padding: 0.5em 1em;
  overflow: auto; white-space: pre-wrap; background: #301010; color: #fff; font: 14px/1.2 monospace`;
const texts = { errors: '', note: '' };

/** @param {Partial<typeof texts>} changed */
function show(changed) {
  const text = Object.values(Object.assign(texts, changed)).join('\n').trim();
  // Setting the same text again would drop the reader's selection.
  if (panel.textContent !== text) panel.textContent = text;
  panel.hidden = !text;
}

/**
 * @param {string} path
 * @param {string} [body] to store
 * @returns {Promise<string>}
 */
async function ask(path, body) {
  const response = await fetch(`/watch/${path}`, { method: body === undefined ? 'GET' : 'PUT', body, cache: 'no-store' });
  const text = await response.text();
  if (!response.ok) throw new Error(text || `the server answered ${response.status}`);
  return text;
}

/** @param {string} [note] for the next page to show */
function reload(note) {
  sessionStorage.setItem(KEY, JSON.stringify({ tab, note }));
  location.reload();
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const state = await ask(`state/${tab}`);
/** @type {'loading' | 'running' | 'outdated' | 'leaving'} */
let phase = 'loading';

globalThis.mangleWatch = {
  connect() {
    if (phase !== 'loading') return false;
    phase = 'running';
    return true;
  },
  takeState: () => state || undefined,
  wantsState: () => phase === 'outdated',
  keep: (state) => void ask('kept', state).catch((error) => show({ note: `The save can't be kept: ${error}` })),

  leave(state) {
    phase = 'leaving';
    // The game goes on in the next page, so this one runs neither frames nor the shutdown stages.
    const { guard } = mangle;
    mangle.guard = () => {};
    ask(`state/${tab}`, state).then(
      () => reload(),
      (error) => {
        [mangle.guard, phase] = [guard, 'running'];
        show({ note: `The old build goes on: ${error}` });
      },
    );
  },
};

/** Has the game hand its state over in its next frame, or reloads if it will run no frame. */
async function restart() {
  if (phase === 'loading') return reload(note);
  phase = 'outdated';
  while (phase === 'outdated' && !mangle.isStopped()) await sleep(20);
  if (phase === 'outdated') {
    reload(`The last build had stopped, so the game ${state ? 'goes back to the last restart' : 'starts afresh'}.`);
  }
}

async function follow() {
  for (let seen = ''; ; ) {
    // A browser allows a site few connections, so a hidden tab holds none.
    while (document.hidden) await new Promise((shown) => document.addEventListener('visibilitychange', shown, { once: true }));
    try {
      /** @type {{ number: number, build: string, errors: string }} */
      const status = JSON.parse(await ask(`status/${seen}`));
      seen = String(status.number);
      show({ errors: status.errors });
      if (status.build && status.build !== BUILD && phase !== 'leaving') await restart();
    } catch {
      // The tool has ended, and may be started again.
      seen = '';
      await sleep(RETRY_MILLISECONDS);
    }
  }
}

show({ note: note ?? '' });
setTimeout(() => texts.note === note && show({ note: '' }), NOTE_MILLISECONDS);
void follow();
