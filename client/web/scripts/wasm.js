// Builds the project's C and C++ as WebAssembly, and packs it with Box2D for src/predict/link.ts.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const folder = join(root, 'build/wasm');

export const box2dFolder = join(dirname(createRequire(import.meta.url).resolve('box2d-wasm')), '../..');

function run(program, ...args) {
    // Those of a native build that has called this are not for Clang and WebAssembly.
    const env = { ...process.env, CFLAGS: '', CXXFLAGS: '', LDFLAGS: '', MAKEFLAGS: '' };
    try {
        execFileSync(program, args, { env, stdio: 'pipe' });
    } catch ({ message, stdout }) {
        throw new Error(`${stdout ?? ''}${message}\ndocs/typescript.md lists what the predictor is built with.`);
    }
}

function compile(target) {
    const toolchain = join(root, 'client/predict/wasm/toolchain.cmake');
    if (!existsSync(join(folder, 'compile_commands.json')))
        run('cmake', '-S', root, '-B', folder, '--toolchain', toolchain, '-DCMAKE_BUILD_TYPE=MinSizeRel');
    run('cmake', '--build', folder, '--target', target, '--parallel', String(availableParallelism()));
    return readFileSync(join(folder, `bin/${target}.wasm`));
}

// Box2D's exports have minified names, which only its JavaScript can explain.
function findBindings(own) {
    const glue = readFileSync(join(box2dFolder, 'dist/es/Box2D.js'), 'utf8');
    const assignments = [...glue.matchAll(/a\._(\w+)=\s*a\.asm\.([\w$]+)/g)];
    const minified = new Map(assignments.map(([, name, short]) => [name, short]));
    const wanted = WebAssembly.Module.imports(new WebAssembly.Module(own)).filter(({ module }) => module === 'box2d');
    const names = ['__wasm_call_ctors', ...wanted.map(({ name }) => name)];
    const unknown = names.filter((name) => !minified.has(name));
    if (unknown.length > 0) throw new Error(`box2d-wasm does not export ${unknown.join(', ')}`);
    return Object.fromEntries(names.map((name) => [name, minified.get(name)]));
}

// A quarter of Box2D's module is what only other bindings use.
function trimBox2D(target, bindings) {
    const [roots, output] = ['json', 'wasm'].map((extension) => join(folder, `bin/${target}_box2d.${extension}`));
    const kept = [...Object.values(bindings), 'o', 'Wu']; // and its memory and table
    writeFileSync(roots, JSON.stringify(kept.map((name) => ({ name: `keep ${name}`, export: name, root: true }))));
    run('wasm-metadce', join(box2dFolder, 'dist/es/Box2D.wasm'), '--graph-file', roots, '--output', output);
    return readFileSync(output);
}

// Text is what every bundler takes as it is. Compressing it again undoes the cost of base 64 only this way round.
const toText = (bytes) => gzipSync(bytes, { level: 9 }).toString('base64');

/** Builds a module of client/predict/wasm/CMakeLists.txt, and returns what link.ts calls `Packed`. */
export function buildModule(target) {
    const own = compile(target);
    const bindings = findBindings(own);
    return { own: toText(own), box2d: toText(trimBox2D(target, bindings)), bindings };
}
