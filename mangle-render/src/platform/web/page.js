// Gathers the page's input for the game, and applies the game's window settings to the page.

/**
 * `events.rs` says what the members mean for each kind.
 * @typedef {{ kind: string, x: number, y: number, number: number, text: string }} GameEvent
 */

/** Keys that the browser still acts on. A game gets F5, and the player reloads with Control+R. */
const BROWSER_KEYS = ['F11', 'F12'];
/** Letters that the browser still acts on with Control or Command: reloading, the address, pasting, zoom and the tools. */
const BROWSER_SHORTCUTS = ['r', 'l', 'c', 'v', 'x', 'i', 'j', '-', '+', '=', '0'];
/** One notch of a wheel in pixels, lines and pages, which are the values of `deltaMode`. */
const NOTCH = [100, 3, 1];

/** @returns {string[]} */
export function flags() {
  const parts = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith('--'));
  return parts.map(([name, value]) => (value ? `${name}=${value}` : name));
}

export class Page {
  /** The text that was last pasted or copied. A page may not read the clipboard at other times. */
  clipboard = '';
  #canvas = mangle.canvas;
  /** @type {GameEvent[]} */
  #events = [];
  #size = '';
  #modifiers = 0;
  /** @type {Set<string>} */
  #heldKeys = new Set();
  #wantsCapture = false;
  #wantsFullscreen = false;
  /** Whether the game's wish for fullscreen has yet to reach the browser. */
  #isFullscreenDue = false;

  constructor() {
    this.#listenToKeys();
    this.#listenToMouse();
    this.#listenToFingers();
    this.#listenToWindow();
    this.#canvas.focus({ preventScroll: true });
    this.#push('focused', { number: Number(document.hasFocus()) });
  }

  /** @returns {GameEvent | undefined} */
  nextEvent() {
    return this.#events.shift();
  }

  /**
   * Gives the canvas a pixel for each of the display's, and reports a new size.
   * @param {boolean} mustReport
   */
  measure(mustReport) {
    const canvas = this.#canvas;
    const box = canvas.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) => Math.round(side * devicePixelRatio));
    const size = `${width}x${height}@${devicePixelRatio}`;
    if (size === this.#size && !mustReport) return;
    this.#size = size;
    Object.assign(canvas, { width, height });
    // The browser gives a smaller buffer if the graphics card can't hold this one.
    const gl = canvas.getContext('webgl2');
    if (gl && width && height && !gl.isContextLost()) {
      Object.assign(canvas, { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight });
    }
    const number = devicePixelRatio * (canvas.width / width);
    this.#events.unshift({ kind: 'resized', x: canvas.width, y: canvas.height, number, text: '' });
  }

  /**
   * @param {string} title
   * @param {string} cursor a CSS cursor
   * @param {boolean} captured
   * @param {boolean} fullscreen
   */
  apply(title, cursor, captured, fullscreen) {
    if (title) document.title = title;
    this.#canvas.style.cursor = cursor;
    const [wantedCapture, wantedFullscreen] = [this.#wantsCapture, this.#wantsFullscreen];
    [this.#wantsCapture, this.#wantsFullscreen] = [captured, fullscreen];
    // Entering fullscreen uses up the gesture, so the cursor goes first.
    if (captured && !wantedCapture) this.#capture();
    if (fullscreen !== wantedFullscreen) this.#isFullscreenDue = fullscreen;
    this.#enterFullscreen();
    this.#leaveUnwanted();
  }

  /** @param {string} text */
  writeClipboard(text) {
    this.clipboard = text;
    navigator.clipboard?.writeText(text).catch(() => {});
  }

  /**
   * @param {string} kind
   * @param {Partial<GameEvent>} members
   */
  #push(kind, members = {}) {
    if (!mangle.isStopped()) this.#events.push({ kind, x: 0, y: 0, number: 0, text: '', ...members });
  }

  #isCaptured() {
    return document.pointerLockElement === this.#canvas;
  }

  /** A browser grants a request later, when the game may have changed its mind. */
  #leaveUnwanted() {
    if (!this.#wantsCapture && this.#isCaptured()) document.exitPointerLock();
    if (!this.#wantsFullscreen && document.fullscreenElement) document.exitFullscreen().catch(() => {});
  }

  /** A browser refuses without a recent gesture, so each click tries again. */
  async #capture() {
    if (!this.#wantsCapture || this.#isCaptured() || !hasGesture()) return;
    try {
      await this.#canvas.requestPointerLock({ unadjustedMovement: true });
    } catch {
      // Only some systems can leave out the pointer's acceleration.
      await Promise.resolve(this.#canvas.requestPointerLock?.()).catch(() => {});
    }
  }

  /** A browser refuses without a recent gesture, so each gesture tries again. */
  #enterFullscreen() {
    if (!this.#isFullscreenDue || !hasGesture()) return;
    this.#isFullscreenDue = false;
    document.documentElement.requestFullscreen?.().catch(() => (this.#isFullscreenDue = this.#wantsFullscreen));
  }

  /** @param {KeyboardEvent | MouseEvent} event */
  #readModifiers(event) {
    const held = [event.shiftKey, event.ctrlKey, event.altKey, event.metaKey];
    this.#setModifiers(held.reduce((bits, isHeld, bit) => bits | (Number(isHeld) << bit), 0));
  }

  /** @param {number} number has a bit for each of Shift, Control, Alt and Meta */
  #setModifiers(number) {
    if (number !== this.#modifiers) this.#push('modifiers', { number });
    this.#modifiers = number;
  }

  /** @param {string} code */
  #release(code) {
    this.#heldKeys.delete(code);
    this.#push('keyReleased', { text: code });
  }

  #listenToKeys() {
    const labelKeys = () => /** @type {any} */ (navigator).keyboard?.getLayoutMap().then((/** @type {Map<string, string>} */ keys) => {
      keys.forEach((key, text) => this.#push('keyLabeled', { text, number: key.codePointAt(0) }));
    }).catch(() => {});
    labelKeys();
    addEventListener('focus', labelKeys);
    addEventListener('keydown', (event) => {
      if (mangle.isStopped()) return;
      const { code: text, key } = event;
      const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
      const isCharacter = [...key].length === 1;
      this.#readModifiers(event);
      // With Shift, only a letter still shows what is printed on its key.
      if (isCharacter && !event.repeat && !event.altKey && (!event.shiftKey || key !== key.toLowerCase())) {
        this.#push('keyLabeled', { text, number: key.toLowerCase().codePointAt(0) });
      }
      this.#heldKeys.add(text);
      this.#push(event.repeat ? 'keyRepeated' : 'keyPressed', { text });
      if (isCharacter && !isShortcut) this.#push('typed', { number: key.codePointAt(0) });
      // In a layout with no Latin letters, a shortcut goes by the key's position.
      const letter = (key > '~' ? text.replace('Key', '') : key).toLowerCase();
      const isBrowsers = BROWSER_KEYS.includes(text) || (isShortcut && BROWSER_SHORTCUTS.includes(letter));
      // Otherwise the arrows and Space would scroll the page around an iframe.
      if (!isBrowsers) event.preventDefault();
      this.#enterFullscreen();
    });
    addEventListener('keyup', (event) => {
      this.#readModifiers(event);
      // macOS reports no release of a key while Command is held.
      const codes = event.key === 'Meta' ? [...this.#heldKeys] : [];
      for (const code of new Set([event.code, ...codes])) this.#release(code);
    });
    addEventListener('paste', (event) => (this.clipboard = event.clipboardData?.getData('text') ?? ''));
  }

  /**
   * @param {MouseEvent | Touch} point
   * @returns {{ x: number, y: number }} in the canvas's pixels
   */
  #place({ clientX, clientY }) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return { x: ((clientX - left) * this.#canvas.width) / width, y: ((clientY - top) * this.#canvas.height) / height };
  }

  #listenToMouse() {
    const canvas = this.#canvas;
    // The window hears a drag that leaves the canvas.
    addEventListener('mousemove', (event) => {
      if (this.#isCaptured()) this.#push('rawMotion', { x: event.movementX, y: event.movementY });
      // A camera that follows a captured mouse must not follow the mouse that has escaped.
      else if (!this.#wantsCapture) this.#push('cursorMoved', this.#place(event));
    });
    canvas.addEventListener('mouseleave', () => this.#push('cursorLeft'));
    canvas.addEventListener('mousedown', (event) => {
      canvas.focus({ preventScroll: true });
      this.#readModifiers(event);
      if (!this.#wantsCapture) this.#push('cursorMoved', this.#place(event));
      this.#push('mousePressed', { number: event.button });
      // The middle button would start scrolling.
      if (event.button !== 0) event.preventDefault();
      this.#capture();
      this.#enterFullscreen();
    });
    addEventListener('mouseup', (event) => {
      this.#push('mouseReleased', { number: event.button });
      // The side buttons would leave the page.
      if (event.button > 2) event.preventDefault();
    });
    canvas.addEventListener('contextmenu', (event) => event.preventDefault());
    /** @param {WheelEvent} event */
    const scroll = (event) => {
      const notch = NOTCH[event.deltaMode];
      this.#push('scrolled', { x: event.deltaX / notch, y: (0 - event.deltaY) / notch });
      event.preventDefault();
    };
    canvas.addEventListener('wheel', scroll, { passive: false });
  }

  #listenToFingers() {
    /** @param {TouchEvent} event */
    const touch = (event) => {
      const isDown = event.type === 'touchstart' || event.type === 'touchmove';
      this.#canvas.focus({ preventScroll: true });
      for (const finger of event.changedTouches) {
        this.#push(isDown ? 'fingerMoved' : 'fingerReleased', { ...this.#place(finger), number: finger.identifier });
      }
      // Otherwise the browser would scroll, zoom, and add mouse events of its own.
      if (event.cancelable) event.preventDefault();
      if (event.type === 'touchend') this.#enterFullscreen();
    };
    for (const type of /** @type {const} */ (['touchstart', 'touchmove', 'touchend', 'touchcancel'])) {
      this.#canvas.addEventListener(type, touch, { passive: false });
    }
  }

  #listenToWindow() {
    addEventListener('focus', () => this.#push('focused', { number: 1 }));
    addEventListener('blur', () => {
      this.#heldKeys.clear();
      this.#setModifiers(0);
      this.#push('focused', { number: 0 });
    });
    document.addEventListener('visibilitychange', () => this.#push('hidden', { number: Number(document.hidden) }));
    document.addEventListener('fullscreenchange', () => {
      this.#leaveUnwanted();
      if (document.fullscreenElement || !this.#wantsFullscreen) return;
      this.#wantsFullscreen = false;
      this.#push('leftFullscreen');
    });
    document.addEventListener('pointerlockchange', () => {
      this.#leaveUnwanted();
      // The browser keeps the Escape that frees the cursor, and games open their menu with it.
      if (this.#wantsCapture && !this.#isCaptured() && document.hasFocus()) {
        this.#push('keyPressed', { text: 'Escape' });
        this.#release('Escape');
      }
    });
  }
}

/** @returns {boolean} */
function hasGesture() {
  return navigator.userActivation?.isActive ?? true;
}
