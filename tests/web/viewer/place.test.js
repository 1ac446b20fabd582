// The viewer keeps the user's place, and says when it cannot.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchChromium, openViewer, paints, reaches, selectBody, shows, takeSeat } from '../support/browser.js';
import { frames } from '../support/hands.js';
import { ball, startLab, startLabWithTokens, startRelay, startServer, test, until } from '../support/servers.js';

const seat = (name, x) => ball(name, { seat: true, position: { x }, limits: { maxSpeed: 3 } });
const SEATS = { bodies: [seat('first', -4), seat('second', 0), seat('third', 4)] };
const OCCUPANT = [244, 247, 251];

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function players(client) {
    return (await client.request('listPlayers')).playerList.players;
}

async function sitIn(page, name) {
    await selectBody(page, name);
    await page.getByRole('button', { name: 'Take this seat' }).click();
    await shows(page, '#state', 'Seatyours');
}

test('a reload keeps the player and its seat, but not one that was left', async (t) => {
    const { server, client } = await startLab(t, SEATS);
    const page = await openViewer(t, browser, server);
    await sitIn(page, 'second');
    const earlier = await players(client);
    await page.reload();
    await shows(page, '#inspector', /second.*Seatyours/s);
    assert.deepEqual(await players(client), earlier);
    assert.equal(await page.locator('#toasts li').count(), 0);

    await page.getByRole('button', { name: 'Leave the seat' }).click();
    await shows(page, '#state', 'Seatfree');
    await page.reload();
    await shows(page, '#title', 'lab');
    assert.deepEqual(await players(client), []);
});

test('a browser that refuses storage can still play', async (t) => {
    const { server } = await startLab(t, SEATS);
    const page = await openViewer(t, browser, server);
    const refuse = () => Object.defineProperty(window, 'sessionStorage', { get: () => JSON.parse('refused') });
    await page.addInitScript(refuse);
    await page.reload();
    await takeSeat(page);
    await page.locator('#predict').click();
    await page.locator('#predict[aria-pressed=false]').waitFor();
});

test('a button that is held through a reset is pressed again', async (t) => {
    const { server, client } = await startLab(t, SEATS);
    await client.request('subscribe', { topics: ['buttons'] });
    const page = await openViewer(t, browser, server);
    await takeSeat(page);
    await frames(page);
    await Promise.all([client.next('buttonPressed'), page.keyboard.down('j')]);
    const [{ button }] = await Promise.all([client.next('buttonPressed'), client.request('resetWorld')]);
    assert.equal(button, 0);
});

test('once its place has lapsed, it asks for the same seat, and announces and selects any other', async (t) => {
    const { server, client } = await startLab(t, SEATS, { options: ['--grace', '0'] });
    const relay = await startRelay(t, server);
    await client.request('subscribe', { topics: ['players'] });
    const page = await openViewer(t, browser, relay);
    await sitIn(page, 'second');
    await Promise.all([client.next('playerLeft'), page.goto('about:blank')]);
    await page.goBack();
    await shows(page, '#inspector', /second.*Seatyours/s);

    const loseSeat = async (name) => {
        relay.server = undefined;
        await Promise.all([client.next('playerLeft'), relay.cut()]);
        await (await server.connect()).join('lab', { seat: name });
        relay.server = server;
    };
    await loseSeat('second');
    await shows(page, '#toasts', 'Your seat is now first.');
    await shows(page, '#inspector', /first.*Seatyours/s);
    await loseSeat('first');
    await shows(page, '#toasts', 'Your seat is now third.');
    await shows(page, '#inspector', /third.*Seatyours/s);
    await client.request('destroyBody', { body: 'third' });
    await shows(page, '#toasts', 'You no longer have a seat.');
});

test('Back and Forward go through the worlds that were visited', async (t) => {
    const server = await startServer(t, '--scene', 'empty', '--scene', 'methods', '--scene', 'pendulums');
    const page = await openViewer(t, browser, server);
    await shows(page, '#title', 'empty');
    for (const name of ['methods', 'pendulums']) {
        await page.locator('#worlds button', { hasText: name }).click();
        await shows(page, '#title', name);
    }
    await takeSeat(page);
    for (const [go, name] of [['goBack', 'methods'], ['goBack', 'empty'], ['goForward', 'methods']]) {
        await page[go]();
        await shows(page, '#title', name);
        assert.equal(page.url(), `http://${server.address}/#world=${name}`);
    }
});

test('a silent server is shown within two seconds, and a paused world is not taken for one', async (t) => {
    const { server, client } = await startLab(t, SEATS);
    await client.request('pause');
    const relay = await startRelay(t, server);
    const page = await openViewer(t, browser, relay);
    // The page's clock moves only when the test says so, and each answer comes before it moves again.
    await page.clock.install();
    await page.reload();
    await shows(page, '#tick', 'paused');
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
    const hear = () => page.evaluate(() => window.detent.client.request('ping').then(() => undefined));
    await hear();
    for (let second = 0; second < 4; second++) {
        await page.clock.runFor(1000);
        assert.ok(await page.locator('#silence').isHidden());
        await hear();
    }

    relay.muteServer();
    await page.clock.runFor(2000);
    assert.equal(await page.locator('#silence:visible').textContent(), 'The server is not answering.');
    await page.clock.resume();
    relay.cut();
    await page.locator('#silence').waitFor({ state: 'hidden' });
});

test('a taken seat looks taken, and a player is refused in plain words', async (t) => {
    const { server, client, sign } = await startLabWithTokens(t, { bodies: SEATS.bodies.slice(0, 1) });
    const page = await openViewer(t, browser, server, '#token=nonsense');
    await reaches(page, 'refused');
    assert.equal(await page.locator('#overlay-text').textContent(), 'It is not valid on this server.');
    await page.goto(`http://${server.address}/#token=${sign('player')}`);
    await selectBody(page, 'first');
    await shows(page, '#state', 'Seatfree');
    await paints(page, 'first', OCCUPANT, false);

    await client.leave();
    await client.join('lab', { takeSeat: true });
    await shows(page, '#state', 'Seattaken');
    await paints(page, 'first', OCCUPANT);
    await page.getByRole('button', { name: 'Take a seat' }).click();
    assert.equal(await page.locator('#toasts li').textContent(), 'This world is full.');

    await client.leave();
    await paints(page, 'first', OCCUPANT, false);
    await sitIn(page, 'first');
    await page.evaluate(() => window.detent.client.input({ walk: { speed: 1 } }));
    await shows(page, '#toasts li', /^That did not work\.$/);
});

test('it says that the selected body was removed, and that the server came back empty', async (t) => {
    const { server, client } = await startLab(t, SEATS);
    const relay = await startRelay(t, server);
    const page = await openViewer(t, browser, relay);
    await selectBody(page, 'third');
    await client.request('destroyBody', { body: 'third' });
    await shows(page, '#toasts', 'The selected body, third, has been removed.');

    relay.server = await startServer(t);
    relay.cut();
    await shows(page, '#toasts', 'The server is back, but it has no worlds.');
    await (await relay.server.connect()).request('createWorld', { scene: SEATS }, { world: 'lab' });
    await shows(page, '#title', 'lab');
    assert.equal(await page.locator('#toasts li', { hasText: /is back|destroyed/ }).count(), 0);
});

test('"Reset" puts the world back, and a predicted seat plays on with its key still down', async (t) => {
    const { server, client, world } = await startLab(t, SEATS);
    const page = await openViewer(t, browser, server);
    await takeSeat(page);
    await page.waitForFunction(() => window.detent.prediction);
    await client.request('destroyBody', { body: 'third' });
    await page.keyboard.down('KeyW');
    await until(client, () => world.body('first').position.y > 2);

    await page.getByRole('button', { name: 'Pause' }).click();
    await Promise.all([client.next('worldReset'), page.getByRole('button', { name: 'Reset' }).click()]);
    await shows(page, '#toasts', 'The world has been reset.');
    await until(client, () => world.body('third'));
    assert.deepEqual(world.body('first').position, { x: -4, y: 0 });
    await page.waitForFunction(() => Math.abs(window.detent.client.world.seat.pose.y) < 0.1);

    await client.request('resume');
    await until(client, () => world.body('first').position.y > 2);
    await Promise.all([client.next('worldReset'), client.request('resetWorld')]);
    await client.next('snapshot');
    await until(client, () => world.body('first').position.y > 1);
    await page.waitForFunction(() => window.detent.prediction);
    assert.equal(await page.locator('#toasts .trouble').count(), 0);
});
