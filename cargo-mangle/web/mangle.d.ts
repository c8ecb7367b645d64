/** What a page gives the engine. `loader.js` defines it. */
declare var mangle: {
  canvas: HTMLCanvasElement;
  /** Relative paths in the browser's storage start in a folder of this name. */
  gameName(): string;
  /** The length of a file that has been fetched. */
  fileLength(name: string): number | undefined;
  readFile(name: string, offset: number, length: number): Uint8Array;
  /** Starts fetching a file that the game doesn't need at its start. */
  fetchFile(name: string): void;
  /** Notes a file that the storage lacks. If `main` then ends, the page names that file. */
  noteMissing(path: string): void;
  /** Shows a message while the game goes on. */
  notify(text: string): void;
  /** Ends the game with a message. Only the first call has an effect. */
  stop(text: string): void;
  isStopped(): boolean;
  /** Calls into the game unless it has stopped, and stops it if the call throws. */
  guard(call: () => void): void;
  /** Whether a good part of the browser's stack is free. */
  hasStackRoom(): boolean;
  /** Throws an exception. The page calls `then` if that exception ends the game's `main`. */
  leaveMain(then: () => void): never;
};

/** What a page of `cargo mangle watch` gives the engine besides. `watch.js` defines it. */
declare var mangleWatch: {
  /** Only the first app to call this gets `true`. */
  connect(): boolean;
  /** What the last build left. */
  takeState(): string | undefined;
  /** Whether a newer build is ready. */
  wantsState(): boolean;
  /** Stops the frames, stores the state, and reloads the page. */
  leave(state: string): void;
  /** Has the tool store a state that didn't load. */
  keep(state: string): void;
};
