// The tutorial, followed from an empty folder with its own files and commands.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { launchChromium, shows } from '../support/browser.js';
import { scratchFolder, startServer, test } from '../support/servers.js';

const source = fileURLToPath(new URL('../../..', import.meta.url));
const text = readFileSync(join(source, 'docs/tutorial.md'), 'utf8');
const files = [...text.matchAll(/`([\w.]+)`:\n\n```\w+\n(.*?)```/gs)];
const commands = [...text.matchAll(/```sh\n(.*?)```/gs)].flatMap(([, lines]) => lines.trim().split('\n'));
const command = (start) => commands.find((line) => line.startsWith(start));

function createFolder(t) {
    const cwd = scratchFolder(t);
    for (const [, name, content] of files) writeFileSync(join(cwd, name), content);
    const PATH = `${dirname(process.env.DETENTD)}:${process.env.PATH}`;
    const env = { ...process.env, PATH, npm_config_prefer_offline: 'true', npm_config_loglevel: 'error' };
    return { cwd, env, run: (line) => execFileSync('sh', ['-c', line], { cwd, env, encoding: 'utf8' }) };
}

test('its files are those of the example', () => {
    assert.equal(files.length, 4);
    for (const [, name, content] of files) {
        assert.equal(content, readFileSync(join(source, 'client/examples/sumo', name), 'utf8'));
    }
});

test('a simulated shot scores as it says', (t) => {
    const { run } = createFolder(t);
    run(command('echo'));
    assert.ok(run(command('detentd simulate')).trim().endsWith(`${text.match(/the score, `(.*)`/)[1]}}`));
});

// The one change is that both servers take a free port.
async function play(t) {
    const { cwd, env, run } = createFolder(t);
    run(`npm pack --ignore-scripts --silent '${join(source, 'client/web')}'`);
    run(command('npm init'));
    run(command('npm install'));
    const pages = spawn('sh', ['-c', command('npx esbuild').replace(':8000', ':0')], { cwd, env });
    t.after(() => pages.stdin.end()); // esbuild stops when its input does.
    let origin;
    for await (const line of createInterface(pages.stderr)) {
        if ((origin = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0])) break;
    }
    pages.stderr.resume();
    const options = command('detentd --scene').split(' ').slice(1);
    const localize = (word) => word.replace(/^http.*/, origin).replace(/^sumo/, join(cwd, 'sumo'));
    const server = await startServer(t, ...options.map(localize));

    const browser = await launchChromium();
    t.after(() => browser.close());
    const open = async (side) => {
        const page = await browser.newPage();
        await page.goto(`${origin}/?server=${server.address}`);
        await shows(page, '#score', `You are ${side}. Red 0, blue 0`);
        return page;
    };
    const [red, blue] = [await open('red'), await open('blue')];
    await red.keyboard.press('Space');
    await shows(blue, '#score', 'Red 1, blue 0');
    await red.keyboard.down('ArrowLeft');
    await shows(red, '#score', /blue [1-9]/);
    await blue.reload();
    await shows(blue, '#score', 'You are blue. Red 1');
}

test('two browsers play it', play, 300_000);
