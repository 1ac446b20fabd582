import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
    { ignores: ['build/', 'client/web/dist/', 'client/web/src/generated/'] },
    js.configs.recommended,
    typescript.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            '@typescript-eslint/no-shadow': 'error',
        },
    },
    {
        files: ['**/*.ts'],
        extends: [typescript.configs.recommendedTypeChecked],
        languageOptions: {
            parserOptions: { projectService: true, tsconfigRootDir: dirname(fileURLToPath(import.meta.url)) },
        },
    },
    { files: ['**/*.js', '**/*.mjs'], languageOptions: { globals: globals.nodeBuiltin } },
    { files: ['client/examples/sumo/*.js'], languageOptions: { globals: globals.browser } },
    // These hand functions to the browser to run.
    {
        files: ['tests/web/viewer/**', 'tests/web/support/{browser,hands}.js', 'tests/bench/prediction/page.js'],
        languageOptions: { globals: globals.browser },
    },
);
