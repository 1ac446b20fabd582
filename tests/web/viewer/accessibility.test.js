// axe-core looks at each state of the page, on a laptop and on a phone.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import axe from 'axe-core';
import { dropFiles, fromCenter, launchChromium, openViewer, reaches, shows } from '../support/browser.js';
import { LAPTOP, UPRIGHT } from '../support/hands.js';
import { ball, startLabWithTokens, test } from '../support/servers.js';

const SCENE = {
    properties: { round: 1, button0Label: 'Fire' },
    bodies: [ball('hero', { seat: true, properties: { health: 100 }, userData: 'A long note.\n'.repeat(12) })],
    targetAngles: [{ body: 'hero', angle: 1 }],
};

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function check(page, state) {
    if (!(await page.evaluate('Boolean(window.axe)'))) await page.evaluate(axe.source);
    await page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));
    const { violations } = await page.evaluate(`axe.run({ resultTypes: ['violations'] })`);
    const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const faults = grave.flatMap(({ nodes }) => nodes.map(({ target, failureSummary }) => [target, failureSummary]));
    assert.deepEqual({ [state]: faults }, { [state]: [] });
}

for (const [name, screen] of Object.entries({ laptop: LAPTOP, phone: UPRIGHT })) {
    test(`axe-core finds nothing serious on a ${name}`, async (t) => {
        const { server, sign } = await startLabWithTokens(t, SCENE);
        const page = await openViewer(t, browser, server, '', screen);
        await reaches(page, 'needed');
        await check(page, 'the overlay');

        await page.getByLabel('Token').fill(sign('backend'));
        await page.keyboard.press('Enter');
        await shows(page, '#readout', 'round');
        for (const handle of await page.locator('.handle:visible').all()) {
            await handle.click();
            await check(page, await handle.getAttribute('aria-label'));
            await page.keyboard.press('Escape');
        }

        await page.mouse.click(...(await fromCenter(page)));
        await page.getByLabel(/^Angle/).fill('abc');
        await page.keyboard.press('Enter');
        await dropFiles(page, { 'empty.json': '' });
        await shows(page, '#toasts', 'is empty');
        await check(page, 'the inspector');

        const player = await openViewer(t, browser, server, `#world=lab&play&token=${sign('player')}`, screen);
        await shows(player, '#readout', 'health');
        await check(player, 'play');
    });
}
