// The viewer, used with keys and a mouse. A client of the test's own reads the server's state.

import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { after, before } from 'node:test';
import {
    ball,
    GAME,
    hearButtons,
    LEVEL,
    startDurableServer,
    startLab as setUp,
    startLabWithTokens as setUpWithTokens,
    startRelay,
    startReplay,
    startServer,
    startSlowNetwork,
    test,
    until,
} from '../support/servers.js';
import {
    askUntil,
    fromCenter,
    launchChromium,
    openViewer,
    reaches,
    selectMiddle,
    shows,
    takeSeat,
} from '../support/browser.js';

const HERO = { bodies: [ball('hero', { seat: true, limits: { maxSpeed: 3 } })] };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** Whether a click selects a body, this many pixels from the canvas's centre. */
async function selects(page, right, up) {
    const frames = () =>
        page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    await page.keyboard.press('Escape');
    await frames();
    await page.mouse.click(...(await fromCenter(page, right, up)));
    await frames();
    return page.locator('#inspector').isVisible();
}

function near(actual, expected, tolerance = 0.05) {
    return Math.abs(actual - expected) < tolerance;
}

async function players(client) {
    return (await client.request('listPlayers')).playerList.players;
}

test('it lists worlds, takes and leaves a seat, and loads nothing from elsewhere', async (t) => {
    const { server, client, world } = await setUp(t, HERO, { options: ['--scene', 'arena'] });
    const page = await openViewer(t, browser, server);
    await shows(page, '#title', 'arena');
    await page.locator('#worlds button', { hasText: 'lab' }).click();
    await shows(page, '#title', 'lab');
    await takeSeat(page);
    assert.equal((await players(client))[0].seat, world.body('hero').id);
    await shows(page, '#worlds [aria-current=true]', /1 of 1 player.*load \d+%/);
    await shows(page, '#stats', /Tick time[\d.]+ msRound trip[\d.]+ msPrediction error\d+ mmIn[\d.]+ kB\/s/);

    await page.locator('#seat').click();
    await shows(page, '#seat', /Take/);
    assert.deepEqual(await players(client), []);
    assert.deepEqual(page.addresses, [
        `http://${server.address}/`,
        `ws://${server.address}/ws`,
        `http://${server.address}/predictor.js`,
    ]);
});

test('keys set the target velocity, and the mouse the target angle', async (t) => {
    const { server, client, world } = await setUp(t, HERO);
    const hero = world.body('hero');
    const page = await openViewer(t, browser, server);
    await takeSeat(page);

    await page.mouse.move(...(await fromCenter(page, -150, 150)));
    await until(client, () => near(hero.angle, 0.75 * Math.PI));
    await shows(page, '#plots', 'target 135°');
    await page.keyboard.down('d');
    await until(client, () => near(hero.velocity.x, 3) && near(hero.velocity.y, 0));
    await page.keyboard.down('ArrowDown');
    await page.keyboard.up('d');
    await until(client, () => near(hero.velocity.x, 0) && near(hero.velocity.y, -3));
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await until(client, () => near(hero.velocity.y, 0));
});

test('keys drive a car forwards, round to the left, and in reverse', async (t) => {
    const { server, client, world } = await setUp(t, { vehicles: [{ name: 'car', seat: true }] });
    const car = world.body('car');
    const speed = () => car.velocity.x * Math.cos(car.angle) + car.velocity.y * Math.sin(car.angle);
    const page = await openViewer(t, browser, server);
    await takeSeat(page);

    await page.keyboard.down('w');
    await page.keyboard.down('a');
    await until(client, () => speed() > 2 && car.angle > 0.1);
    await page.keyboard.up('a');
    await page.keyboard.up('w');
    await page.keyboard.down('s');
    await until(client, () => car.vehicle.gear === -1 && speed() < -1);
    await shows(page, '#plots', /Speed.*Revs\d+ rpmGearR/);
});

test('keys walk a character, jump onto a ledge and drop through it, and only changes are sent', async (t) => {
    const { server, client, world } = await setUp(t, LEVEL);
    const hero = world.body('hero');
    const page = await openViewer(t, browser, server);
    const standsOn = async (name) => {
        await until(client, () => hero.character.ground === world.body(name).id);
        await shows(page, '#state', `Ground${name}`);
    };
    await takeSeat(page);
    await shows(page, '#hints', 'jump');
    await shows(page, '#body-kind', 'character');
    await page.locator('#follow[aria-pressed=true]').waitFor();
    await standsOn('floor');

    await page.keyboard.down('ArrowRight');
    await until(client, () => near(hero.velocity.x, 3));
    await page.keyboard.down('Space');
    await standsOn('ledge');
    await page.keyboard.up('Space');
    await page.keyboard.down('s');
    await standsOn('floor');

    // An input would undo this command, so none is sent for a key that repeats or a pointer that moves.
    await client.request('walk', { body: 'hero', speed: -1 });
    await page.keyboard.down('ArrowRight');
    await page.mouse.move(...(await fromCenter(page, -150, 150)));
    const { x } = hero.position;
    await until(client, () => hero.position.x < x - 0.5);
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await until(client, () => near(hero.velocity.x, 0));
    assert.equal(await page.locator('#tuning input, #toasts li').count(), 0);
});

test('a capsule is picked by its round outline', async (t) => {
    const capsule = { width: 3, height: 5, angle: Math.PI / 2 };
    const { server } = await setUp(t, { bodies: [{ type: 'static', shapes: [{ capsule }] }] });
    const page = await openViewer(t, browser, server);
    await selectMiddle(page);
    const isAt = (x, y) => selects(page, 70 * x, 70 * y); // px/m, which is the nearest that the camera starts
    assert.deepEqual(
        [await isAt(2.4, 0), await isAt(-2.4, 0), await isAt(0, 1.4), await isAt(2.4, 1.4), await isAt(2.8, 0)],
        [true, true, true, false, false],
    );
});

test('it loads and plays through detent relay, and outlasts a stall', async (t) => {
    const { server, client, world } = await setUp(t, HERO);
    const network = await startSlowNetwork(t, server, '--delay', '40', '--jitter', '10');
    const page = await openViewer(t, browser, network);
    await takeSeat(page);
    await network.stall();
    await page.keyboard.down('w');
    await until(client, () => near(world.body('hero').velocity.y, 3));
    assert.ok(page.addresses.includes(`ws://${network.address}/ws`), page.addresses.join());
});

test('it says that the server is lost, and comes back to the same seat with the key still down', async (t) => {
    const { server, client, world } = await setUp(t, HERO);
    const hero = world.body('hero');
    const relay = await startRelay(t, server);
    const page = await openViewer(t, browser, relay);
    await takeSeat(page);
    await page.keyboard.down('w');
    await until(client, () => near(hero.velocity.y, 3));
    const [{ id }] = await players(client);

    relay.server = undefined;
    relay.cut();
    await reaches(page, 'lost');
    await askUntil(client, 'listPlayers', {}, ({ playerList }) => !playerList.players[0].connected);
    await client.request('teleport', { body: 'hero', velocity: {} });
    await until(client, () => near(hero.velocity.y, 0));

    relay.server = server;
    await reaches(page, 'connected');
    await until(client, () => near(hero.velocity.y, 3));
    const [player, ...others] = await players(client);
    assert.deepEqual([player.id, player.connected, others], [id, true, []]);
});

test("a selected body is explained, and its target's method and limits can be changed", async (t) => {
    const scene = { bodies: [ball('arm')], targetAngles: [{ body: 'arm', angle: 1, maxSpeed: 7 }] };
    const { server, client } = await setUp(t, scene);
    const page = await openViewer(t, browser, server);
    await selectMiddle(page);
    await shows(page, '#explanation', 'target angle');
    await shows(page, '#plots', 'target 57°');

    const form = page.getByRole('group', { name: 'Target angle' });
    const enter = async (label, text) => {
        await form.getByRole('textbox', { name: label }).fill(text);
        await page.keyboard.press('Enter');
    };
    await form.getByLabel('Method').selectOption('lookAheadTorque');
    await enter('Look ahead', '0.25');
    const hasIt = ({ targetList }) => targetList.bodies[0].targetAngle.lookAhead === 0.25;
    const { targetAngle } = (await askUntil(client, 'getTargets', {}, hasIt)).targetList.bodies[0];
    assert.deepEqual(targetAngle, { angle: 1, maxSpeed: 7, method: 'lookAheadTorque', lookAhead: 0.25 });

    await enter('Max torque', '-1');
    await shows(page, '#tuning [role=alert]', 'got -1');
    await enter('Angle', '');
    await askUntil(client, 'getTargets', {}, ({ targetList }) => targetList.bodies.length === 0);
});

test('"Turn all" gives each body a new target angle, with the method that it had', async (t) => {
    const bodies = [ball('a'), ball('b', { position: { x: 2 } })];
    const targetAngles = [{ body: 'a', angle: 0 }, { body: 'b', angle: 0, method: 'teleport' }];
    const { server, client, world } = await setUp(t, { bodies, targetAngles });
    const page = await openViewer(t, browser, server);
    await page.getByRole('button', { name: 'Turn all' }).click();
    await until(client, () => ['a', 'b'].every((name) => near(world.body(name).angle, (2 * Math.PI) / 3)));
    const { targetList } = await client.request('getTargets');
    assert.deepEqual(targetList.bodies.map(({ targetAngle }) => targetAngle.method), ['braking', 'teleport']);
});

test('it pauses, steps and spawns, and says when its world is destroyed', async (t) => {
    const { server, client, world } = await setUp(t, {});
    const page = await openViewer(t, browser, server);
    await page.getByRole('button', { name: 'Pause' }).click();
    await until(client, () => world.paused);
    const { tick } = world;
    await page.getByRole('button', { name: 'Step' }).click();
    await until(client, () => world.tick === tick + 1);
    await page.getByLabel('Spawn').selectOption('Ball');
    await until(client, () => world.bodies.size === 1);
    await shows(page, '#body-kind', '#1, dynamic');

    await client.request('destroyWorld');
    await shows(page, '#toasts', '"lab" has been destroyed');
    await shows(page, '#vacant', 'There are no worlds');
});

test('a key sets off a blast at the pointer, and a crush is told of', async (t) => {
    const bodies = [ball('left', { position: { x: -2 } }), ball('right', { position: { x: 2 } })];
    const { server, client, world } = await setUp(t, { bodies });
    const page = await openViewer(t, browser, server);
    await page.locator('#blast:enabled').waitFor();
    await page.mouse.move(...(await fromCenter(page)));
    await page.keyboard.press('b');
    await until(client, () => world.body('left').velocity.x < -5 && world.body('right').velocity.x > 5);

    const jaw = (y) => ({ spawn: { type: 'static', position: { y }, shapes: [{ box: { width: 9, height: 1 } }] } });
    const nut = { spawn: { name: 'nut', position: { y: 50 }, shapes: [{ circle: { radius: 0.6 } }] } };
    await client.request('batch', { commands: [jaw(49), jaw(51), nut] });
    await shows(page, '#toasts', 'nut is being crushed');
});

test('it asks for a token, says when one is refused, and lets a player play', async (t) => {
    const { server, client, world, sign } = await setUpWithTokens(t, HERO);
    const page = await openViewer(t, browser, server);
    const give = async (token) => {
        await page.getByLabel('Token').fill(token);
        await page.keyboard.press('Enter');
    };
    await reaches(page, 'needed');
    await give('not.a.token');
    await reaches(page, 'refused');
    await give(sign('player'));
    await takeSeat(page);
    await page.keyboard.down('a');
    await until(client, () => near(world.body('hero').velocity.x, -3));
    await shows(page, '#plots', 'target 3.0 m/s');
    await shows(page, '#explanation', 'target velocity');
    assert.equal(await page.locator('#pause:visible, #spawn:visible, #create:visible, #toasts li').count(), 0);
});

test("a spectator's token in the address is taken out of it, and shows targets that cannot be changed", async (t) => {
    const { server, sign } = await setUpWithTokens(t, { ...HERO, targetAngles: [{ body: 'hero', angle: 1 }] });
    const page = await openViewer(t, browser, server, `#token=${sign('spectator')}`);
    await selectMiddle(page);
    await shows(page, '#plots', 'target 57°');
    assert.equal(page.url(), `http://${server.address}/#world=lab`);
    assert.equal(await page.locator('#seat:visible, #tuning input:enabled, #toasts li').count(), 0);
    assert.doesNotMatch(await page.locator('#stats').textContent(), /Tick time/);
});

test("a game's properties are in view, and its teams and opaque shapes have their colours", async (t) => {
    const { server, client } = await setUp(t, GAME);
    const page = await openViewer(t, browser, server);
    await shows(page, '#readout', 'round1');
    const hasAll = (colors) => {
        const canvas = document.getElementById('canvas');
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        const isAt = (color, start) => color.every((level, i) => Math.abs(data[start + i] - level) < 4);
        return colors.every((color) => data.filter((_, i) => i % 4 === 0 && isAt(color, i)).length > 100);
    };
    await page.waitForFunction(hasAll, [[161, 48, 43], [37, 87, 201], [102, 117, 140]]); // red, blue and grey
    await takeSeat(page);
    await shows(page, '#readout', /red, team 1\s*health100/);
    await shows(page, '#state', 'Visibilityline of sight');

    const markup = '<b id="planted">bold</b>';
    await client.request('setProperties', { body: 'red', values: { health: null, [markup]: markup } });
    await client.request('setProperties', { values: { round: 2.5 } });
    await shows(page, '#world-properties', 'round2.5');
    for (const selector of ['#seat-properties', '#body-properties']) {
        await shows(page, selector, markup);
        assert.equal(await page.locator(selector).textContent(), markup + markup);
    }
    assert.equal(await page.locator('#planted').count(), 0);
});

test('the mouse and keys press buttons, however briefly, and one that is held outlasts a lost connection', async (t) => {
    const { server, client } = await setUp(t, GAME);
    const heard = await hearButtons(client);
    const expect = async (...wanted) => {
        await until(client, () => heard.length >= wanted.length);
        assert.deepEqual(heard.splice(0), wanted);
    };
    const relay = await startRelay(t, server);
    const page = await openViewer(t, browser, relay);
    await takeSeat(page);
    await page.mouse.move(...(await fromCenter(page, 150, 20)));
    await page.mouse.down();
    await page.mouse.down({ button: 'right' });
    await page.mouse.up({ button: 'right' });
    await page.keyboard.press('l');
    await expect('+0', '+1', '-1', '+2', '-2');

    relay.cut();
    await expect('-0', '+0');
    await reaches(page, 'connected');
    await page.mouse.up();
    await page.keyboard.down('k');
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    await expect('-0', '+1', '-1');
    await shows(page, '#body-name', 'red'); // Those clicks selected nothing.

    await page.keyboard.down('Shift');
    await page.mouse.click(...(await fromCenter(page, 150, 20)));
    await page.locator('#inspector').waitFor({ state: 'hidden' });
    await page.keyboard.press('j');
    await expect('+0', '-0');
});

test('markup in names and user data is shown as text', async (t) => {
    const markup = '<b id="planted">bold</b>';
    const server = await startServer(t);
    const client = await server.connect();
    await client.request('createWorld', { scene: { bodies: [ball(markup, { userData: markup })] } }, { world: markup });
    const page = await openViewer(t, browser, server);
    await selectMiddle(page);
    for (const selector of ['#worlds', '#title', '#body-name', '#user-data']) await shows(page, selector, markup);
    assert.equal(await page.locator('#planted').count(), 0);

    await client.request('destroyWorld', {}, { world: markup });
    await shows(page, '#toasts', markup);
    assert.equal(await page.locator('#planted').count(), 0);
});

test('every built-in scene that it offers starts, and is drawn', async (t) => {
    const page = await openViewer(t, browser, await startServer(t));
    const picture = () => page.locator('#canvas').evaluate((canvas) => canvas.toDataURL());
    const names = await page.locator('#builtin option:not([value])').allTextContents();
    const files = readdirSync(new URL('../../../server/scenes', import.meta.url)).filter((name) => name.endsWith('.json'));
    assert.deepEqual(names, files.map((name) => basename(name, '.json')).sort());
    for (const name of names) {
        const last = await picture();
        await page.locator('#builtin').selectOption(name);
        await shows(page, '#title', name);
        await page.waitForFunction((old) => document.querySelector('#canvas').toDataURL() !== old, last);
    }
});

test("a level's caves are drawn empty, and the view leaves out a lift's anchor", async (t) => {
    const square = (half, side) => {
        const vertices = [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([x, y]) => ({ x: x * half, y: y * half }));
        return { chain: { vertices, loop: true, side } };
    };
    const { server } = await setUp(t, {
        bodies: [{ type: 'static', shapes: [square(10, 'outside'), square(5, 'inside')] }, ball('lift')],
        pendulums: [{ body: 'lift', mode: 'driven', anchor: { x: -200, y: 2 }, down: { x: 1 }, g: 0.001 }],
    });
    const page = await openViewer(t, browser, server);
    await selectMiddle(page);
    await shows(page, '#inspector', 'lift');

    // The least red in a patch, which is not that of a grid line. Its place is in heights of the canvas.
    const shade = (right) =>
        page.locator('#canvas').evaluate((canvas, x) => {
            const { width, height } = canvas;
            const { data } = canvas.getContext('2d').getImageData(width / 2 + x * height, 0.6 * height, 5, 5);
            return Math.min(...data.filter((_, i) => i % 4 === 0));
        }, right);
    const [cave, rock, sky] = [await shade(0.12), await shade(0.32), await shade(0.6)];
    assert.equal(cave, sky);
    assert.ok(rock > sky);
});

test('dragging pans, the wheel zooms, and following keeps a body in the middle', async (t) => {
    const { server, client, world } = await setUp(t, { bodies: [ball('mark')] });
    const page = await openViewer(t, browser, server);
    const isAt = (right) => selects(page, right);
    await selectMiddle(page);
    assert.equal(await isAt(90), false);

    await page.mouse.move(...(await fromCenter(page)));
    await page.mouse.wheel(0, -950);
    assert.equal(await isAt(90), true);
    assert.equal(await isAt(-200), false);

    await page.mouse.down();
    await page.mouse.move(...(await fromCenter(page, -20)), { steps: 3 });
    await page.mouse.up();
    assert.equal(await isAt(0), false);
    assert.equal(await isAt(180), true);

    await page.locator('#follow:enabled').click();
    await page.locator('#follow[aria-pressed=true]').waitFor();
    await client.request('teleport', { body: 'mark', position: { x: 30, y: 0 } });
    const arrival = world.tick;
    await until(client, () => world.tick > arrival + 90);
    assert.equal(await isAt(0), true);
});

test('after a restart it says that the world was restored, and the seat plays on', async (t) => {
    const server = await startDurableServer(t);
    const client = await server.connect();
    await client.request('createWorld', { scene: HERO, record: true }, { world: 'lab' });
    const world = await client.join('lab');
    const page = await openViewer(t, browser, server);
    await shows(page, '#badge', 'recording');
    await takeSeat(page);

    await Promise.all([client.next('reconnected'), server.restart('SIGTERM')]);
    const tick = `tick ${world.restoredTick.toLocaleString('en')}`;
    await shows(page, '#toasts', `restored from its checkpoint at ${tick}.`);
    await shows(page, '#tick', `restored at ${tick}`);
    await page.keyboard.down('d');
    await until(client, () => near(world.body('hero').velocity.x, 3));
});

test('a replay offers only what works, and says when it has ended', async (t) => {
    const server = await startDurableServer(t);
    const client = await server.connect();
    const bodies = [...HERO.bodies, ball('left', { position: { x: -3 } }), ball('right', { position: { x: 3 } })];
    const scene = { bodies, targetAngles: ['left', 'right'].map((body) => ({ body, angle: 1 })) };
    await client.request('createWorld', { scene, paused: true, record: true }, { world: 'lab' });
    await client.request('step', { ticks: 6000 }, { world: 'lab' });
    await server.restart('SIGTERM'); // It finishes the recording.
    const folder = join(server.folder, 'recordings');
    const recordings = readdirSync(folder).filter((name) => name.endsWith('.detrec')); // One is being made.
    const [longest] = recordings.sort((a, b) => statSync(join(folder, b)).size - statSync(join(folder, a)).size);
    const replay = await startReplay(t, join(folder, longest));

    const page = await openViewer(t, browser, replay);
    await shows(page, '#badge', 'replay');
    await selectMiddle(page);
    await page.locator('#tuning input').first().waitFor({ state: 'attached' });
    await page.getByRole('button', { name: 'Pause' }).click();
    await page.locator('#step:enabled').click();
    const offered = '#seat:visible, #spawn:visible, #turn:visible, #reset:visible, #create:visible, #tuning input:enabled';
    assert.equal(await page.locator(`${offered}, #ending:visible, #toasts li`).count(), 0);

    const remote = await replay.connect();
    await assert.rejects(remote.request('step', { ticks: 6000 }, { world: 'lab' }), { code: 'wrongState' });
    await shows(page, '#ending', 'The recording ends at tick 6000.');
    await shows(page, '#tick', 'tick 6,000, paused');
    assert.equal(await page.locator('#pause:enabled, #step:enabled, #toasts li').count(), 0);
});
