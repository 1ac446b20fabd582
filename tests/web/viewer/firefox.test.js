// The viewer's main path in Debian's Firefox. All the other tests use Chromium.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { dropFiles, launchFirefox, openViewer, shows, takeSeat } from '../support/browser.js';
import { LAPTOP } from '../support/hands.js';
import { ball, startLab, test, until } from '../support/servers.js';

let firefox;
before(async () => (firefox = await launchFirefox()));
after(() => firefox.close());

test('in Firefox it enters a world, predicts and plays a seat, edits a target and takes a dropped scene', async (t) => {
    const scene = { bodies: [ball('hero', { seat: true, limits: { maxSpeed: 3 } })] };
    const { server, client, world } = await startLab(t, scene, { options: ['--scene', 'empty'] });
    const hero = world.body('hero');
    const page = await openViewer(t, firefox, server, '', LAPTOP);
    await shows(page, '#title', 'empty');
    await page.locator('#worlds button', { hasText: 'lab' }).click();
    await shows(page, '#title', 'lab');

    await takeSeat(page);
    await page.keyboard.down('d');
    await until(client, () => Math.abs(hero.velocity.x - 3) < 0.05);
    await shows(page, '#stats', /Prediction error\d+ mm/);
    await page.keyboard.up('d');
    await until(client, () => Math.abs(hero.velocity.x) < 0.05);

    await page.locator('#seat').click();
    await shows(page, '#seat', /Take/);
    await page.getByLabel('Spawn').focus();
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await shows(page, '#body-kind', '#2');
    await page.getByRole('group', { name: 'Target angle' }).getByLabel(/^Angle/).fill('−45,5');
    await page.keyboard.press('Enter');
    await until(client, () => Math.abs(world.body(2)?.angle + (45.5 * Math.PI) / 180) < 0.005);
    assert.deepEqual([world.bodies.size, world.body(2).definition.shapes[0].circle], [2, { radius: 0.5 }]);

    await dropFiles(page, { 'dropped.json': Buffer.from(`\uFEFF${JSON.stringify(scene)}`, 'utf16le') });
    await shows(page, '#title', 'dropped');
});
