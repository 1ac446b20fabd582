// The client and the viewer behind the manual's nginx: with TLS, under a sub-path and on an unusual port.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { WebSocket } from 'ws';
import { launchChromium, openViewer, reaches, shows, takeSeat } from '../support/browser.js';
import { manualOptions, startNginx } from '../support/nginx.js';
import { open, runDetent, scratchFolder, startServer, test, until } from '../support/servers.js';

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function setUp(t, ...edits) {
    const secret = join(scratchFolder(t), 'secret');
    writeFileSync(secret, 'a secret that is long enough for the server');
    const server = await startServer(t, ...manualOptions(secret), '--scene', 'arena');
    const token = runDetent('token', '--secret-file', secret, '--role', 'player', '--world', 'arena');
    return { server, token, ...(await startNginx(t, server, ...edits)) };
}

test('the client plays over wss://, if it trusts the certificate', async (t) => {
    const { address, ca, token } = await setUp(t);
    const url = `wss://${address}/detent/ws`;
    await assert.rejects(open(t, url, { token }), { code: 'unreachable' });

    const createSocket = (to) => new WebSocket(to, { ca, allowSynchronousEvents: false });
    const client = await open(t, url, { token, createSocket });
    const world = await client.join('arena', { takeSeat: true });
    await client.request('setTargetVelocity', { body: 'player1', velocity: { x: 1 } });
    await until(client, () => world.body('player1').velocity.x > 0.5);
});

for (const [place, path, socket, ...edits] of [
    ['under a sub-path', '/detent/', '/detent/ws'],
    ['under a sub-path that is typed with no last slash', '/detent', '/detent/ws'],
    ['at the root', '/', '/ws', ['location /detent/', 'location /']],
]) {
    test(`the viewer plays ${place}`, async (t) => {
        const { address, token } = await setUp(t, ...edits);
        const page = await openViewer(t, browser, { url: `https://${address}${path}` }, `#token=${token}`);
        await shows(page, '#title', 'arena');
        await takeSeat(page);
        await shows(page, '#stats', 'Prediction error');
        assert.equal(page.addresses.at(-2), `wss://${address}${socket}`);
        await page.reload();
        await reaches(page, 'connected');
    });
}

test('a proxy that drops the port from Host gets a 403, which the log explains', async (t) => {
    const { server, address } = await setUp(t, ['$http_host', '$host']);
    await openViewer(t, browser, { url: `https://${address}/detent/` });
    await server.logs(`403 for /ws, with Host "127.0.0.1" and Origin "https://${address}"`);
    await server.logs('A proxy must pass on the Host, with its port');
});
