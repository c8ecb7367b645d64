// Runs programs, builds games, and waits.

import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
/** Only a failing test waits this long, in milliseconds. */
export const PATIENCE = 120_000;

if (!process.env.MANGLE_PROGRAMS) throw new Error('run these tests with scripts/test-platforms');
/** Removed when the tests of this file end. */
export const SCRATCH = mkdtempSync(join(tmpdir(), 'mangle-'));
/** @type {import('node:child_process').ChildProcess[]} */
const children = [];
process.on('exit', () => {
  for (const child of children) child.kill();
  rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 });
});

/**
 * @param {string} name of a program that the workspace has built for this machine
 * @returns {string}
 */
export const built = (name) => resolve(process.env.MANGLE_PROGRAMS, name);

/**
 * @param {string[]} command must succeed
 * @param {import('node:child_process').ExecFileSyncOptions} options
 * @returns {string} its output
 */
export function run([program, ...words], options = {}) {
  return execFileSync(program, words, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8, ...options })?.trim();
}

/**
 * Starts a program that ends with the tests. Its `output` gathers what it prints.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} options
 */
export function start([program, ...words], options = {}) {
  const child = Object.assign(spawn(program, words, options), { output: '' });
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (child.output += text)).unref();
  child.unref();
  children.push(child);
  return child;
}

/**
 * Ships one of the examples, with every feature so that all of them share one build of the engine.
 * @param {string} platform
 * @param {string} name
 * @returns {string} the game's folder
 */
export function shipExample(platform, name) {
  const features = `3d,editor,model-formats,physics,script,sound${platform === 'web' ? '' : ',window'}`;
  return ship(platform, name, ['-p', 'mangle-examples', '--no-default-features', '--features', features]);
}

/**
 * @param {string} platform
 * @param {string} name of a program in the workspace
 * @param {string[]} flags
 * @returns {string} the game's folder
 */
export function ship(platform, name, flags) {
  const out = join(SCRATCH, name);
  run([built('cargo-mangle'), 'dist', platform, '--bin', name, '--out', out, ...flags], { cwd: ROOT });
  return join(out, platform);
}

/**
 * @template T
 * @param {string | (() => string)} what is waited for
 * @param {() => T | Promise<T>} look
 * @returns {Promise<T>} the first truthy result of `look`
 */
export async function until(what, look) {
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${typeof what === 'string' ? what : what()}`);
}
