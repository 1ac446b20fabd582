// Playing with fingers and gamepads, and from a link that goes straight into play.
/* global detent */

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { launchChromium, openViewer, shows } from '../support/browser.js';
import { frames, SIDEWAYS, touchScreen, UPRIGHT } from '../support/hands.js';
import { ball, hearButtons, LEVEL, runDetent, scratchFolder, startServer, test, until } from '../support/servers.js';

const ARMED = {
    properties: { score: 7, button0Label: 'Zap', button1Label: 'Shield' },
    bodies: [ball('hero', { seat: true, limits: { maxSpeed: 4 } })],
};
const CAR = { vehicles: [{ name: 'hero', seat: true }] };
const BUGGY = {
    gravity: { y: -9.8 },
    bodies: [LEVEL.bodies[1]],
    vehicles: [{ name: 'hero', seat: true, view: 'side', position: { y: 1 } }],
};

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

const near = (actual, expected) => Math.abs(actual - expected) < 0.1;

async function setUp(t, scene, options = [], token = undefined) {
    const server = await startServer(t, ...options);
    const client = await server.connect({ token });
    await client.request('createWorld', { scene }, { world: 'lab' });
    const world = await client.join('lab');
    return { server, client, world, hero: world.body('hero') };
}

async function play(t, scene, screen) {
    const lab = await setUp(t, scene);
    const page = await openViewer(t, browser, lab.server, '#world=lab&play', screen);
    await page.waitForFunction(() => detent.client.world?.seat !== undefined);
    await frames(page);
    return { ...lab, page, ...(await touchScreen(page)) };
}

test('two sticks move and aim at once, the rim fires again and again, and buttons have their labels', async (t) => {
    const { client, hero, page, hold, lift } = await play(t, ARMED, UPRIGHT);
    const heard = await hearButtons(client);
    await shows(page, '#hints', 'Aim to the rim zap');
    await page.touchscreen.tap(200, 200); // It presses no button.
    await hold('Move', -0.515, 0);
    await hold('Aim', 0, 0.5);
    await hold('Shield');
    await until(client, () => near(hero.velocity.x, -2) && near(hero.angle, Math.PI / 2));
    await lift('Shield');
    await lift('Move');
    await until(client, () => near(hero.velocity.x, 0));
    await hold('Aim', 0, -1.5);
    await until(client, () => heard.length >= 6 && near(hero.angle, -Math.PI / 2));
    assert.deepEqual(heard.slice(0, 6), ['+1', '-1', '+0', '-0', '+0', '-0']);

    await page.keyboard.press('d');
    await shows(page, '#hints', /W A S D move.*K shield/);
    await page.locator('#touch').waitFor({ state: 'hidden' });
});

test('fingers walk a character, jump onto a ledge and drop through it', async (t) => {
    const { client, world, hero, hold, lift } = await play(t, LEVEL, SIDEWAYS);
    const standsOn = (name) => until(client, () => hero.character.ground === world.body(name).id);
    await standsOn('floor');
    await hold('Walk', 1, 0);
    await until(client, () => near(hero.velocity.x, 3));
    await hold('Jump');
    await standsOn('ledge');
    await lift('Jump');
    await hold('Walk', 0, -1);
    await standsOn('floor');
});

test('fingers steer a car from above, and drive one both ways from the side', async (t) => {
    const above = await play(t, CAR, UPRIGHT);
    await above.hold('Go');
    await above.hold('Steer', -1, 0);
    await until(above.client, () => above.hero.angle > 0.1);

    const { client, hero, page, hold, lift } = await play(t, BUGGY, SIDEWAYS);
    await hold('Go');
    assert.deepEqual(await page.locator('#touch :is(button, .stick)').allTextContents(), ['Brake', 'Hand brake', 'Go']);
    await until(client, () => hero.velocity.x > 1);
    await lift('Go');
    await hold('Brake');
    await until(client, () => hero.velocity.x < -0.5);
});

/** A browser cannot be given a gamepad, so this stands in for its list of them. */
function holdGamepad(page, axes, pressed = []) {
    const buttons = Array.from({ length: 17 }, (_, i) => ({ pressed: pressed.includes(i), value: +pressed.includes(i) }));
    return page.evaluate((pad) => void (navigator.getGamepads = () => [null, pad]), { mapping: 'standard', axes, buttons });
}

test('a gamepad moves, aims and fires, and its triggers are the pedals of a car', async (t) => {
    const { client, hero, page } = await play(t, ARMED);
    const heard = await hearButtons(client);
    await holdGamepad(page, [0, -1, -1, 0], [7]);
    await until(client, () => near(hero.velocity.y, 4) && near(Math.cos(hero.angle), -1));
    await shows(page, '#hints', /Right stick aim.*RB zap/);
    await holdGamepad(page, [0.1, 0.1, 0, 0]);
    await until(client, () => Math.hypot(hero.velocity.x, hero.velocity.y) < 0.01 && heard.length === 2);
    assert.deepEqual(heard, ['+0', '-0']);

    const car = await play(t, CAR);
    await holdGamepad(car.page, [1, 0, 0, 0], [7]);
    await until(car.client, () => car.hero.angle < -0.1);
});

test("a copied link has no token, plays with a player's, and waits while the world is full", async (t) => {
    const secret = join(scratchFolder(t), 'secret');
    writeFileSync(secret, 'a secret that is long enough for the server', { mode: 0o600 });
    const sign = (...options) => runDetent('token', '--secret-file', secret, ...options);
    const token = sign('--role', 'backend');
    const { server } = await setUp(t, ARMED, ['--secret-file', secret], token);
    const host = await openViewer(t, browser, server, `#token=${token}`, { permissions: ['clipboard-read', 'clipboard-write'] });
    await host.locator('#seat:enabled').click();
    await shows(host, '#seat', 'Leave');
    await host.getByRole('button', { name: 'Share' }).click();
    await host.getByRole('button', { name: 'Copy' }).click();
    await shows(host, '#sharing', 'Copied');
    const url = await host.evaluate('navigator.clipboard.readText()');
    assert.equal(url, `http://${server.address}/#world=lab&play`);
    await host.getByRole('button', { name: 'Done' }).click();

    const guest = await openViewer(t, browser, { url }, `&token=${sign('--role', 'player', '--world', 'lab')}`, UPRIGHT);
    await shows(guest, '#no-seat', 'This world is full, with 1 player.');
    await host.locator('#seat').click();
    await shows(guest, '#touch', 'Zap');
    await shows(guest, '#readout', 'score7');
    assert.equal(guest.url(), url);
    assert.equal(await guest.locator(':is(#toolbar, #sidebar, #inspector, #stats, #no-seat, #toasts li):visible').count(), 0);
});
