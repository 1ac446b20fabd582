// A real nginx on loopback, with the configuration that the manual gives.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { scratchFolder } from './servers.js';

const manual = readFileSync(new URL('../../../docs/deploy.md', import.meta.url), 'utf8');
const [, command, configuration] = /## Behind nginx.*?```sh\n(.*?)\n```.*?```nginx\n(.*?)```/s.exec(manual);

/** The options that the manual gives the server. */
export function manualOptions(secretFile) {
    return command.split(' ').slice(1).map((word) => (word === 'secret' ? secretFile : word));
}

// nginx cannot pick a port and say which.
async function freePort() {
    const listener = createServer();
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const { port } = listener.address();
    await once(listener.close(), 'close');
    return port;
}

function makeCertificate(folder) {
    const request = 'req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test';
    const output = '-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out fullchain.pem';
    execFileSync('openssl', `${request} ${output}`.split(' '), { cwd: folder, stdio: 'pipe' });
    return readFileSync(join(folder, 'fullchain.pem'));
}

/** Only the addresses and the folder differ from the manual's, and the `edits`, each a text and its replacement. */
export async function startNginx(t, server, ...edits) {
    const folder = scratchFolder(t);
    const ca = makeCertificate(folder);
    const address = `127.0.0.1:${await freePort()}`;
    let site = configuration;
    const local = [['listen 443', `listen ${address}`], ['127.0.0.1:7420', server.address], ['/etc/detent', folder]];
    for (const [from, to] of [...local, ...edits]) {
        assert.ok(site.includes(from), `the manual's configuration has no ${from}`);
        site = site.replaceAll(from, () => to);
    }
    const buffers = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
    writeFileSync(
        join(folder, 'nginx.conf'),
        `daemon off; pid nginx.pid; error_log stderr notice; events {}
         http { access_log off; proxy_max_temp_file_size 0; ${buffers.join(' ')} ${site} }`,
    );

    const child = spawn('nginx', ['-e', 'stderr', '-p', folder, '-c', 'nginx.conf'], { signal: t.signal });
    let log = '';
    child.on('error', (error) => (log += error.message));
    for await (const line of createInterface(child.stderr)) {
        if (line.includes('start worker process')) return { address, ca };
        log += `${line}\n`;
    }
    throw new Error(`nginx did not start:\n${log}`);
}
