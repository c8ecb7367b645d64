// `.ci/lints` runs this from the repository's root, on all of its JavaScript.

import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', 'examples/dist'] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, mangle: 'writable' } } },
  { files: ['tests/**'], languageOptions: { globals: globals.node } },
];
