// The browser's gamepads. A gamepad appears at the first press of one of its buttons.

/** @returns {(Gamepad | null)[]} */
function gamepads() {
  try {
    return navigator.getGamepads();
  } catch {
    // An insecure page lacks the function, and an iframe may be forbidden to call it.
    return [];
  }
}

/** @returns {number} */
export function countGamepads() {
  return gamepads().length;
}

/**
 * Writes four axes and then the buttons into `values`. What the gamepad lacks is left as it is.
 * @param {number} index
 * @param {Float32Array} values
 * @returns {boolean} whether a gamepad is there
 */
export function readGamepad(index, values) {
  const pad = gamepads()[index];
  if (!pad?.connected) return false;
  values.set(pad.axes.slice(0, 4));
  values.set(pad.buttons.slice(0, values.length - 4).map((button) => button.value), 4);
  return true;
}

/**
 * @param {number} index
 * @returns {string} a new gamepad's name, after a warning if its buttons may be mixed up
 */
export function introduceGamepad(index) {
  const pad = gamepads()[index];
  if (pad?.mapping !== 'standard') console.warn(`the browser has no mapping for \`${pad?.id}\``);
  return pad?.id ?? '';
}

/**
 * @param {number} index
 * @param {number} strongMagnitude
 * @param {number} weakMagnitude
 * @param {number} duration in milliseconds
 */
export function rumble(index, strongMagnitude, weakMagnitude, duration) {
  const effect = { strongMagnitude, weakMagnitude, duration };
  gamepads()[index]?.vibrationActuator?.playEffect('dual-rumble', effect).catch(() => {});
}
