import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { scratchFolder, startServer, test } from '../support/servers.js';

const packageFolder = fileURLToPath(new URL('../../../client/web', import.meta.url));
const require = createRequire(import.meta.url);

const program = `
import { connect, DetentError, type Client, type World } from 'detent-client';

declare const process: { argv: string[] };

const client = await connect(process.argv[2]!);
await client.request('createWorld', { builtinScene: 'playground', paused: true }, { world: 'lab' });
const world: World = await client.join('lab', { takeSeat: true });
client.input({ targetVelocity: { velocity: { x: 2 }, axes: 'x' } });
const { stepped } = await client.request('step', { ticks: 30 });
const refusal: unknown = await client.request('destroyBody', { body: 'nobody' }).catch((error: unknown) => error);
console.log(world.seat?.velocity.x, stepped.stateHash !== '', refusal instanceof DetentError && refusal.code);
client.close();

export async function mistakes(typed: Client): Promise<void> {
    // @ts-expect-error: no such request
    await typed.request('explode');
    // @ts-expect-error: no such field
    await typed.request('spawn', { shapes: [{ circel: {} }] });
    // @ts-expect-error: no such value
    await typed.request('spawn', { type: 'solid' });
    // @ts-expect-error: a contact has no such field
    typed.on('contact', (contact) => contact.sensor);
}
`;

const predicting = `
import { connect } from 'detent-client';
import { predict, type Prediction } from 'detent-client/predict';

declare const process: { argv: string[] };

const client = await connect(process.argv[2]!);
await client.request('createWorld', { builtinScene: 'arena' }, { world: 'match' });
const world = await client.join('match', { takeSeat: true });
const prediction: Prediction = await predict(client);
await client.next('snapshot', () => world.interpolate() > 0 && prediction.tick > 0);
console.log(prediction.bodies.has(world.seat!));
client.close();
`;

async function compressedBundleSize(folder, entry) {
    const options = { absWorkingDir: folder, entryPoints: [entry], bundle: true, format: 'esm', write: false };
    return gzipSync((await build(options)).outputFiles[0].contents).length;
}

async function installAndRun(t) {
    const cwd = scratchFolder(t);
    const run = async (command, ...args) => {
        const finished = promisify(execFile)(command, args, { cwd, signal: t.signal });
        return (await finished.catch((error) => assert.fail(`${error.message}\n${error.stdout}`))).stdout.trim();
    };
    writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
    writeFileSync(join(cwd, 'main.ts'), program);
    writeFileSync(join(cwd, 'predicting.ts'), predicting);

    // It is built already, and other tests are running from that build.
    const tarball = await run('npm', 'pack', '--ignore-scripts', '--silent', packageFolder);
    await run('npm', 'install', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`);
    const sources = ['main.ts', 'predicting.ts'];
    const tsc = require.resolve('typescript/bin/tsc');
    await run(process.execPath, tsc, '--strict', '--target', 'es2022', '--module', 'nodenext', ...sources);

    const server = await startServer(t);
    assert.equal(await run(process.execPath, 'main.js', server.address), '2 true unknownBody');
    assert.equal(await run(process.execPath, 'predicting.js', server.address), 'true');

    const [without, whole] = await Promise.all(sources.map((entry) => compressedBundleSize(cwd, entry)));
    assert.ok(without < 100_000, `the client alone is ${without} bytes`);
    assert.ok(whole - without < 250_000, `the predictor is ${whole - without} bytes`);
    t.diagnostic(`compressed, the client is ${without} bytes, and the predictor ${whole - without}`);
    const notices = readFileSync(join(cwd, 'node_modules/detent-client/dist/NOTICES.txt'), 'utf8');
    for (const author of ['Erin Catto', 'Alex Birch', 'Rich Felker']) assert.ok(notices.includes(author), author);
}

test('the tarball installs, type-checks and runs in an empty project, which then exits', installAndRun, 300_000);
