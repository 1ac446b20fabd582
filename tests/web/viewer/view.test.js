// The layout on screens of each size, and where the camera looks.
/* global detent */

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchChromium, openViewer, shows } from '../support/browser.js';
import { frames, LAPTOP, SIDEWAYS, touchScreen, UPRIGHT } from '../support/hands.js';
import { ball, LEVEL, pausedWorld, test } from '../support/servers.js';

const PAIR = { bodies: [ball('left', { position: { x: -5 } }), ball('right', { position: { x: 5 }, seat: true })] };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function watch(t, source, screen) {
    const lab = await pausedWorld(t, source);
    const page = await openViewer(t, browser, lab.server, '', screen);
    await shows(page, '#hints', 'select');
    return { ...lab, page };
}

/** Where each body is on the page, by its name. */
async function places(page) {
    await frames(page);
    return page.evaluate(() => {
        const corner = document.getElementById('canvas').getBoundingClientRect();
        const entries = [...detent.client.world.bodies.values()].map(({ name, pose }) => {
            const { x, y } = detent.camera.toScreen(pose);
            return [name, [Math.round(corner.x + x), Math.round(corner.y + y)]];
        });
        return Object.fromEntries(entries);
    });
}

test('on a phone the world fills the screen, whatever slides over it, and turning the phone refits', async (t) => {
    const { page } = await watch(t, { scene: PAIR }, UPRIGHT);
    const fills = async ({ viewport }) => {
        const { left, right } = await places(page);
        assert.deepEqual(await page.locator('#canvas').boundingBox(), { x: 0, y: 0, ...viewport });
        assert.ok(left[0] > 0 && right[0] < viewport.width && right[0] - left[0] > 0.6 * viewport.width);
    };
    await shows(page, '#hints', 'Pinch');
    await page.touchscreen.tap(...(await places(page)).left);
    await shows(page, '#body-name', 'left');
    await fills(UPRIGHT);
    await page.locator('#deselect').tap();

    await page.getByRole('button', { name: 'Worlds' }).tap();
    await shows(page, '#worlds', 'lab');
    await page.touchscreen.tap(380, 400);
    await page.locator('#worlds').waitFor({ state: 'hidden' });
    await page.getByRole('button', { name: 'Tools' }).tap();
    await page.getByRole('button', { name: 'Step' }).tap();
    await shows(page, '#tick', 'tick 1,');

    await page.setViewportSize(SIDEWAYS.viewport);
    await fills(SIDEWAYS);
    await page.locator('#seat').tap();
    await shows(page, '#touch', 'Move');
    await fills(SIDEWAYS);
    await page.locator('#tools').waitFor({ state: 'hidden' }); // It slides away.
    assert.equal(await page.locator('#inspector:visible, #tools:visible').count(), 0);
});

test('what is under the fingers stays there as they pinch and pan', async (t) => {
    const { page } = await watch(t, { scene: PAIR }, UPRIGHT);
    const { put, lift } = await touchScreen(page);
    const { left, right } = await places(page);
    await put('thumb', ...left);
    await put('finger', ...right);
    await put('thumb', 150, left[1]);
    await put('finger', 250, right[1]);
    await frames(page);
    await lift('finger');
    await put('thumb', 100, 200);
    await lift('thumb');
    assert.deepEqual(await places(page), { left: [100, 200], right: [200, 200] });
    assert.ok(await page.locator('#inspector').isHidden());
});

test('selecting moves and hides nothing in "methods", and a slip does not end Follow', async (t) => {
    const { client, world, page } = await watch(t, { builtinScene: 'methods' }, LAPTOP);
    const start = await places(page);
    await page.mouse.click(...start.braking);
    await shows(page, '#body-name', 'braking');
    assert.deepEqual(await places(page), start);
    const tops = await page.evaluate((all) => all.map((at) => document.elementFromPoint(...at).id), Object.values(start));
    assert.deepEqual(new Set(tops), new Set(['canvas']));

    const isFollowing = async (slip) => {
        await page.mouse.move(600, 700);
        await page.mouse.down();
        await page.mouse.move(600 + slip, 700);
        await page.mouse.up();
        await client.request('step');
        await shows(page, '#tick', `tick ${world.tick},`); // The toolbar is now up to date.
        return page.locator('#follow').getAttribute('aria-pressed');
    };
    await page.locator('#follow:enabled').click();
    assert.deepEqual([await isFollowing(5), await isFollowing(40)], ['true', 'false']);
});

test('Fit leaves out a stray, with scenery or without', async (t) => {
    const floor = { ...LEVEL.bodies[1], shapes: [{ box: { width: 20, height: 1 } }] };
    const { client, page } = await watch(t, { scene: { bodies: [...PAIR.bodies, floor] } });
    const spread = async (bodies) => {
        await page.waitForFunction((size) => detent.client.world.bodies.size === size, bodies);
        await frames(page);
        await page.locator('#fit').click();
        const { left, right } = await places(page);
        return right[0] - left[0];
    };
    const usual = await spread(3);
    await client.request('spawn', ball('stray', { position: { y: -500 } }));
    assert.equal(await spread(4), usual);
    await client.request('destroyBody', { body: 'floor' });
    assert.ok((await spread(3)) > usual);
});
