// Plays the game's samples, by queueing short buffers end to end. An audio worklet would need the
// mixer on another thread, and threads need special headers.

const FRAMES_PER_BUFFER = 1024;
/** How far ahead of the speaker the queue is kept, in seconds. The lead grows when the queue runs dry. */
const [MIN_LEAD, MAX_LEAD] = [0.06, 0.3];
const GESTURES = ['keydown', 'mousedown', 'touchend'];

/**
 * @param {(samples: Float32Array, rate: number) => boolean} mix fills interleaved stereo samples,
 *   and returns false once the game has closed its output
 */
export function play(mix) {
  /** @type {AudioContext} */
  let context;
  try {
    context = new AudioContext();
  } catch (cause) {
    console.warn(`no sound device, so the game is silent: ${cause}`);
    return;
  }
  const samples = new Float32Array(2 * FRAMES_PER_BUFFER);
  const rate = context.sampleRate;
  let isOpen = true;
  let lead = MIN_LEAD;
  /** The frame at which the queue ends, or 0 if it must start afresh. */
  let end = 0;
  /** Until when sounds have played unheard, by the page's clock. */
  let unheardUntil = performance.now();

  const mixNext = () => mangle.guard(() => (isOpen = mix(samples, rate)));

  function queueBuffers() {
    const now = Math.ceil(context.currentTime * rate);
    if (end < now + 128) {
      if (end > 0) lead = Math.min(lead * 1.5, MAX_LEAD);
      end = now + FRAMES_PER_BUFFER;
    }
    // The lead shrinks again after a stall, as while a level loads.
    lead = Math.max(lead * 0.9995, MIN_LEAD);
    for (; end < now + lead * rate; end += FRAMES_PER_BUFFER) {
      mixNext();
      const buffer = context.createBuffer(2, FRAMES_PER_BUFFER, rate);
      for (const channel of [0, 1]) {
        const data = buffer.getChannelData(channel);
        for (let frame = 0; frame < FRAMES_PER_BUFFER; frame++) data[frame] = samples[2 * frame + channel];
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(end / rate);
    }
  }

  /** Sounds go on before the first gesture, or all that the game has started would play at once. */
  function playUnheard() {
    const now = performance.now();
    unheardUntil = Math.max(unheardUntil, now - 1000 * MAX_LEAD);
    for (; unheardUntil < now; unheardUntil += (1000 * FRAMES_PER_BUFFER) / rate) mixNext();
    end = 0;
  }

  const listening = new AbortController();
  const followPage = () => (document.hidden ? context.suspend() : context.resume()).catch(() => {});
  for (const type of [...GESTURES, 'visibilitychange']) {
    document.addEventListener(type, followPage, { capture: true, signal: listening.signal });
  }
  const timer = setInterval(() => {
    if (!isOpen || mangle.isStopped()) {
      clearInterval(timer);
      listening.abort();
      context.close();
    } else if (!document.hidden) {
      if (context.state === 'running') queueBuffers();
      else playUnheard();
    }
  }, 10);
}
