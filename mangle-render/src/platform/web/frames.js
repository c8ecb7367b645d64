// The canvas's WebGL2 context, and the loop that asks the game for frames.

/** How long a lost context may stay away before the player is told, in milliseconds. */
const PATIENCE = 3000;

export class Surface {
  #isRestored = false;

  /** @param {boolean} isHeadless */
  constructor(isHeadless) {
    const canvas = isHeadless ? document.createElement('canvas') : mangle.canvas;
    // Quads are sorted and have smooth edges, and 3D has its own targets.
    const lacks = { alpha: false, antialias: false, depth: false, stencil: false };
    this.gl = canvas.getContext('webgl2', { ...lacks, powerPreference: 'high-performance' });
    // Without this, the browser never gives a lost context back.
    canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
    canvas.addEventListener('webglcontextrestored', () => (this.#isRestored = true));
  }

  /** @returns {boolean} whether a lost context has come back since the last call */
  takeRestored() {
    const isRestored = this.#isRestored && !this.gl?.isContextLost();
    if (isRestored) this.#isRestored = false;
    return isRestored;
  }
}

/**
 * Calls `tick` for each of the display's frames while the game can be seen, until it returns false.
 * @param {(isLeaving: boolean) => boolean} tick
 */
export function runFrames(tick) {
  let isRunning = true;
  /** @type {number | undefined} set while the context is lost */
  let complaint;

  /** @param {boolean} isLeaving */
  const call = (isLeaving) => mangle.guard(() => (isRunning &&= tick(isLeaving)));
  const frame = () => {
    if (!document.hidden && complaint === undefined) call(false);
    if (isRunning && !mangle.isStopped()) requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);

  // One last frame lets the game hear that it is hidden, and pause or save.
  document.addEventListener('visibilitychange', () => document.hidden && call(false));
  addEventListener('pagehide', (event) => event.persisted || call(true));
  mangle.canvas.addEventListener('webglcontextlost', () => {
    const text = 'The browser has taken the graphics card away. The game is paused until it is back.';
    complaint = window.setTimeout(() => mangle.notify(text), PATIENCE);
  });
  mangle.canvas.addEventListener('webglcontextrestored', () => {
    clearTimeout(complaint);
    complaint = undefined;
  });
}
