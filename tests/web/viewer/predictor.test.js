// The engine that the server has for its page.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { launchChromium, openViewer } from '../support/browser.js';
import { startServer, test } from '../support/servers.js';

const link = readFileSync(new URL('../../../client/web/dist/predict/link.js', import.meta.url), 'utf8');

test("the server's page may load the predictor's engine and run it", async (t) => {
    const browser = await launchChromium();
    const page = await openViewer(t, browser, await startServer(t));
    t.after(() => browser.close());
    const content = `${link}
        window.started = import('./predictor.js').then(async ({ engine }) => {
            const { exports } = await Instance.start(await compile(engine));
            return exports.is_ready(exports.create(0));
        });`;
    await page.addScriptTag({ type: 'module', content });
    await page.waitForFunction(() => 'started' in window);
    assert.equal(await page.evaluate(() => window.started), 0);
});
