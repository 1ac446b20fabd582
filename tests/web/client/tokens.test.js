import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runDetent, scratchFolder, startRelay, startServer, test } from '../support/servers.js';

async function authServer(t) {
    const secret = join(scratchFolder(t), 'secret');
    writeFileSync(secret, randomBytes(32).toString('hex'), { mode: 0o600 });
    const server = await startServer(t, '--secret-file', secret, '--scene', 'arena');
    const token = runDetent('token', '--secret-file', secret, '--role', 'player', '--world', 'arena', '--sub', 'alice');
    return { server, token };
}

test('a missing or a bad token is refused', async (t) => {
    const { server, token } = await authServer(t);
    await assert.rejects(server.connect(), { code: 'unauthenticated' });
    await assert.rejects(server.connect({ token: token.slice(0, -4) }), { code: 'unauthenticated' });
});

test("a player's token lets it play and no more", async (t) => {
    const { server, token } = await authServer(t);
    const client = await server.connect({ token });
    assert.deepEqual([client.welcome.role, client.welcome.world], ['player', 'arena']);
    const world = await client.join('arena', { takeSeat: true });
    assert.equal(world.player.subject, 'alice');
    await assert.rejects(client.request('destroyWorld'), { code: 'permissionDenied' });
});

test('each attempt asks for a token, and one that is refused ends them', async (t) => {
    const { server, token } = await authServer(t);
    const relay = await startRelay(t, server);
    const supply = [token, new Error('the token service is down'), token, 'stale'];
    const client = await relay.connect({
        token: async () => {
            const next = supply.shift();
            if (next instanceof Error) throw next;
            return next;
        },
    });
    await client.join('arena', { takeSeat: true });
    relay.cut();
    assert.equal((await client.next('reconnected')).resumed, true);
    relay.cut();
    await client.next('state', (state) => state === 'closed');
    assert.deepEqual([client.error.code, relay.attempts], ['unauthenticated', 3]);
});
