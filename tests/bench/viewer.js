// Measures the viewer's script for each frame, decoding included, while 2,000 bodies move in full view.
// Usage: DETENTD=PATH node viewer.js. scripted.c says what it prints.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'detent-client';
import { launchChromium } from '../web/support/browser.js';

const COLUMNS = 50;
const ROWS = 40;
const PITCH = 2; // m
const WARM_UP = 3; // s
const SECONDS = 10;
const TARGET = 8; // ms

// Boxes and balls that bounce for ever.
function crowd() {
    const bouncy = { restitution: 1, friction: 0 };
    const corners = [[-1, -1], [COLUMNS, -1], [COLUMNS, ROWS], [-1, ROWS]];
    const vertices = corners.map(([x, y]) => ({ x: x * PITCH, y: y * PITCH }));
    const walls = { type: 'static', shapes: [{ chain: { vertices, loop: true, side: 'inside' }, ...bouncy }] };
    const movers = Array.from({ length: COLUMNS * ROWS }, (_, i) => ({
        position: { x: (i % COLUMNS) * PITCH, y: Math.floor(i / COLUMNS) * PITCH },
        velocity: { x: 4 * Math.cos(i), y: 4 * Math.sin(i) },
        allowSleep: false,
        shapes: [{ ...(i % 2 ? { box: { width: 1, height: 1 } } : { circle: { radius: 0.5 } }), ...bouncy }],
    }));
    return { bodies: [walls, ...movers] };
}

// Runs in the page, ahead of the viewer.
function countFrames() {
    globalThis.frameCount = 0;
    const count = () => {
        globalThis.frameCount++;
        globalThis.requestAnimationFrame(count);
    };
    count();
}

async function measure(browser, address) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.addInitScript(countFrames);
    await page.goto(`http://${address}/`);
    await page.locator('#title', { hasText: 'crowd' }).waitFor();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const read = async () => {
        const { metrics } = await devtools.send('Performance.getMetrics');
        const script = 1000 * metrics.find(({ name }) => name === 'ScriptDuration').value;
        return { script, frames: await page.evaluate('frameCount') };
    };
    await sleep(1000 * WARM_UP);
    const first = await read();
    await sleep(1000 * SECONDS);
    const last = await read();
    const frames = last.frames - first.frames;
    return { perFrame: (last.script - first.script) / frames, rate: frames / SECONDS };
}

const browser = await launchChromium();
const server = spawn(process.env.DETENTD, ['--listen', '127.0.0.1:0', '--workers', '1']);
try {
    const address = String(await once(server.stdout, 'data')).trim().split(' ')[2];
    const client = await connect(address);
    await client.request('createWorld', { scene: crowd() }, { world: 'crowd' });
    client.close();

    const { perFrame, rate } = await measure(browser, address);
    console.log(JSON.stringify({ label: 'frames a second', value: rate }));
    console.log(JSON.stringify({ label: 'script a frame, mean, ms', value: perFrame, atMost: TARGET }));
} finally {
    server.kill();
    await browser.close();
}
