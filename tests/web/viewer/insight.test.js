// Seeing a game at work: characters, contacts, sensors, a team's view and a rule's error.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchChromium, openViewer, paints, selectBody, shows } from '../support/browser.js';
import { ball, GAME, LEVEL, startLab, test } from '../support/servers.js';

const CONTACT = [255, 90, 217];
const SENSING = [92, 255, 240];
const BLUE_TEAM = [37, 87, 201];

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

test("it shows a character's state and ground, and on request its contacts and the sensors that it is in", async (t) => {
    const floor = { name: 'floor', type: 'static', position: { y: -0.5 }, shapes: [{ box: { width: 30, height: 1 } }] };
    const zone = { name: 'zone', type: 'static', position: { y: 2.5 }, shapes: [{ box: { width: 1, height: 1 }, sensor: true }] };
    const { server, client } = await startLab(t, { ...LEVEL, bodies: [LEVEL.bodies[0], floor, zone] });
    await client.request('pause');
    const step = (ticks) => client.request('step', { ticks });
    await step(30);
    const page = await openViewer(t, browser, server);
    await selectBody(page, 'hero');
    await shows(page, '#state', 'GroundfloorStatestanding');
    await paints(page, 'hero', CONTACT, false);
    await page.getByRole('button', { name: 'Contacts and sensors' }).click();
    await paints(page, 'hero', CONTACT);
    await page.evaluate(() => window.detent.client.request('ping').then(() => undefined)); // It has subscribed by now.

    await client.request('walk', { body: 'hero', jump: true });
    await step(25);
    await shows(page, '#state', /Staterising.*TouchesnothingSensed byzone/);
    await paints(page, 'zone', SENSING);
    await step(25);
    await shows(page, '#state', 'Statefalling');
    await step(40);
    await client.request('walk', { body: 'hero', speed: 2 });
    await step(10);
    await shows(page, '#state', /Statewalking.*TouchesfloorSensed bynothing/);
    await paints(page, 'zone', SENSING, false);
    await page.keyboard.press('Escape');
    await paints(page, 'hero', CONTACT);
    await page.getByRole('button', { name: 'Contacts and sensors' }).click();
    await paints(page, 'hero', CONTACT, false);
});

test('it shows what a chosen team sees', async (t) => {
    const { server, client } = await startLab(t, GAME);
    await client.request('teleport', { body: 'blue', position: { y: 8 } });
    const page = await openViewer(t, browser, server);
    await selectBody(page, 'blue');
    await paints(page, 'blue', BLUE_TEAM);
    await page.locator('#team').selectOption('What team 1 sees');
    await paints(page, 'blue', BLUE_TEAM, false);
    await shows(page, '#state', 'Seen by the teamno');
    await client.request('teleport', { body: 'blue', position: { y: 2 } });
    await paints(page, 'blue', BLUE_TEAM);
});

test('it says when a world is too large to show what a team sees', async (t) => {
    const soldier = (_, i) => ball('', { seat: true, team: 1 + (i % 2), visibility: 'team', position: { x: 2 * i } });
    const { server } = await startLab(t, { bodies: Array.from({ length: 640 }, soldier) });
    const page = await openViewer(t, browser, server);
    await page.locator('#team').selectOption('What team 1 sees');
    await shows(page, '#toasts', 'too large to show what team 1 sees');
    assert.equal(await page.locator('#team').inputValue(), '');
});

test("a rule's error is shown with its line, also to a page that comes later, until it is mended", async (t) => {
    const rules = { file: 'tag.lua', source: 'function on.message()\n  error("<b>no</b> such team")\nend' };
    const { server, client } = await startLab(t, { ...GAME, rules });
    const page = await openViewer(t, browser, server);
    await shows(page, '#title', 'lab');
    await client.request('tellRules');
    const fault = /tag\.lua, line 2\s*<b>no<\/b> such team/;
    await shows(page, '#fault', fault);
    await page.reload();
    await shows(page, '#fault', fault);
    assert.match(await page.evaluate(() => window.detent.client.world.fault.message), /^tag\.lua:2: /);
    await client.request('setRules', { source: '-- mended' });
    await page.locator('#fault').waitFor({ state: 'hidden' });
});
