// The built-in games in the viewer, through a slow network.
/* global detent */

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchChromium, openViewer, shows, takeSeat } from '../support/browser.js';
import { startServer, startSlowNetwork, test, until } from '../support/servers.js';

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function play(t, scene) {
    const server = await startServer(t, '--scene', scene);
    const backend = await server.connect();
    const world = await backend.join(scene);
    const page = await openViewer(t, browser, await startSlowNetwork(t, server, '--delay', '100', '--jitter', '10'));
    await takeSeat(page);
    await shows(page, '#stats', /Round trip[\d.]+ msPrediction error\d+ mm/);
    return { backend, page, seat: world.body(await page.evaluate('detent.client.world.seat.id')), world };
}

/**
 * Presses a key between two frames that are a tick apart, and returns what the second shows. The clock is held
 * meanwhile, so nothing can come from the server, and the machine's speed does not matter.
 */
async function frameAfterPress(page, code) {
    const result = await page.waitForFunction((key) => {
        const { client, prediction } = detent;
        const { world } = client;
        const now = performance.now();
        world.interpolate(now);
        const atRest = Math.hypot(world.seat.velocity.x, world.seat.velocity.y) === 0;
        if (!atRest || prediction?.stats.lead > 0.6 || (prediction && prediction.tick % 1 < 0.1)) return undefined;
        const start = { ...world.seat.pose };
        performance.now = () => now;
        dispatchEvent(new KeyboardEvent('keydown', { code: key }));
        world.interpolate(now + 1000 / world.tickRate);
        delete performance.now;
        const from = ({ pose }) => Math.hypot(pose.x - start.x, pose.y - start.y);
        window.bullets = world.shown.filter(({ prefab }) => prefab === 'bullet');
        window.handover = new Promise((resolve) => prediction?.on('replaced', (...pair) => resolve(pair)));
        return { moved: world.seat.pose.x - start.x, bullets: window.bullets.map(from) };
    }, code);
    return result.jsonValue();
}

test('a character moves in the frame after the key, and only with prediction', async (t) => {
    const { backend, page, seat } = await play(t, 'platformer');
    const start = seat.position.x;
    assert.ok((await frameAfterPress(page, 'KeyA')).moved < -1e-3);
    await until(backend, () => seat.position.x < start - 1);
    await page.keyboard.up('a');

    await page.locator('#predict[aria-pressed=true]').click();
    await page.locator('#stats', { hasText: 'Prediction error' }).waitFor({ state: 'detached' });
    await page.waitForFunction(() => detent.client.world.seat.pose.x === detent.client.world.seat.position.x);
    assert.equal((await frameAfterPress(page, 'KeyD')).moved, 0);
    await until(backend, () => seat.velocity.x > 1);
    await page.locator('#predict[aria-pressed=false]').click();
    await shows(page, '#stats', 'Prediction error');
});

test('a fighter moves in the frame after the key', async (t) => {
    const { page } = await play(t, 'shooter');
    assert.ok((await frameAfterPress(page, 'KeyD')).moved > 1e-3);
});

test("a shot leaves the gun in the frame after the key, and becomes the server's bullet", async (t) => {
    const { backend, page, seat } = await play(t, 'shooter');
    await backend.request('teleport', { body: seat.id, position: { x: -19, y: 19 }, angle: 0 });
    await page.waitForFunction(() => Math.abs(detent.client.world.seat.pose.y - 19) < 0.01);
    const spawned = backend.next('snapshot', ({ appeared }) => appeared.length > 0);
    const { bullets } = await frameAfterPress(page, 'KeyJ');
    assert.equal(bullets.length, 1);
    assert.ok(bullets[0] > 0.6 && bullets[0] < 1.11, `it is ${bullets[0]} m from the fighter`);

    const handover = await page.evaluate(async () => {
        const [standIn, body] = await window.handover;
        const isShown = detent.client.world.shown.includes(standIn);
        return { id: body.id, isTheSame: standIn === window.bullets[0], isShown };
    });
    assert.deepEqual(handover, { id: (await spawned).appeared[0].id, isTheSame: true, isShown: false });
});
