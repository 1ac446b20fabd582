// Bundles the viewer into one HTML document. Usage: node build.js OUTPUT

import { readFile, writeFile } from 'node:fs/promises';
import { argv } from 'node:process';
import { fileURLToPath, URL } from 'node:url';
import { build } from 'esbuild';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

// The predictor's engine is larger than all the rest, so the page asks the server for it when it is wanted.
const engineApart = {
    name: 'engine apart',
    setup: ({ onResolve }) =>
        onResolve({ filter: /generated\/engine\.js$/ }, () => ({ path: './predictor.js', external: true })),
};

// esbuild escapes any "</script" or "</style", so its output can go inline.
async function bundle(name) {
    const options = { entryPoints: [beside(name)], bundle: true, minify: true, target: 'es2022', write: false };
    return (await build({ ...options, plugins: [engineApart] })).outputFiles[0].text;
}

const parts = { style: await bundle('style/index.css'), script: await bundle('main.ts') };
const page = await readFile(beside('index.html'), 'utf8');
await writeFile(argv[2], page.replace(/<(style|script)>/g, (tag, name) => tag + parts[name]));
