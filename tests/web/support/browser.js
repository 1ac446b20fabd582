// The viewer in a real browser, and ways to wait for what it does.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

function onPath(name) {
    const found = process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
    if (!found) throw new Error(`there is no ${name} on the PATH`);
    return found;
}

export function launchChromium() {
    return chromium.launch({ executablePath: onPath('chromium'), args: ['--disable-gpu', '--disable-quic'] });
}

/** This channel speaks WebDriver BiDi. Playwright's own protocol needs a patched Firefox. */
export function launchFirefox() {
    return firefox.launch({ executablePath: onPath('firefox-esr'), channel: 'moz-firefox' });
}

/** Opens the page that a server or a proxy serves. The test fails if it throws, or breaks its security policy. */
export async function openViewer(t, browser, { address, url = `http://${address}/` }, hash = '', screen = {}) {
    // A test's certificate is its own.
    const page = await browser.newPage({ viewport: { width: 1000, height: 480 }, ignoreHTTPSErrors: true, ...screen });
    const troubles = [];
    page.on('pageerror', (error) => troubles.push(error.stack));
    page.on('console', (line) => line.text().includes('Content Security Policy') && troubles.push(line.text()));
    page.addresses = [];
    page.on('request', (request) => page.addresses.push(request.url()));
    page.on('websocket', (socket) => page.addresses.push(socket.url()));
    t.after(async () => {
        await page.close();
        assert.deepEqual(troubles, []);
    });
    await page.goto(url + hash);
    return page;
}

/** Waits for an element to show some text. */
export function shows(page, selector, hasText) {
    return page.locator(selector, { hasText }).first().waitFor();
}

/** Waits for the overlay to be in a state. In `connected` it is hidden. */
export function reaches(page, state) {
    const overlay = page.locator(`#overlay[data-state=${state}]`);
    return overlay.waitFor({ state: state === 'connected' ? 'attached' : 'visible' });
}

/** Waits until the keys are the seat's, which is from the frame in which it is selected. */
export async function takeSeat(page) {
    await page.getByRole('button', { name: 'Take a seat' }).click();
    await shows(page, '#seat', 'Leave the seat');
    await page.locator('#inspector').waitFor();
}

/** A place on the page, in pixels right of the canvas's centre and above it. */
export async function fromCenter(page, right = 0, up = 0) {
    const { x, y, width, height } = await page.locator('#canvas').boundingBox();
    return [x + width / 2 + right, y + height / 2 - up];
}

/** The camera starts on the middle of the world. */
export async function selectMiddle(page) {
    await page.locator('#fit:enabled').click();
    await page.mouse.click(...(await fromCenter(page)));
    await page.locator('#inspector').waitFor();
}

/** @param files each one's text, or a Buffer, by its name. */
export async function dropFiles(page, files) {
    const sendable = ([name, contents]) => [name, typeof contents === 'string' ? contents : [...contents]];
    const dataTransfer = await page.evaluateHandle((entries) => {
        const transfer = new DataTransfer();
        for (const [name, contents] of entries)
            transfer.items.add(new File([Array.isArray(contents) ? new Uint8Array(contents) : contents], name));
        return transfer;
    }, Object.entries(files).map(sendable));
    await page.dispatchEvent('#canvas', 'drop', { dataTransfer });
}

/** Asks after each snapshot of a running world, until the answer passes the test. Returns that answer. */
export async function askUntil(client, request, message, passes) {
    for (;;) {
        const answer = await client.request(request, message);
        if (passes(answer)) return answer;
        await client.next('snapshot');
    }
}

/** Clicks on a body, wherever the camera has it. */
export async function selectBody(page, name) {
    await page.locator('#fit:enabled').click();
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const position = await page.evaluate((ref) => window.detent.camera.toScreen(window.detent.client.world.body(ref).pose), name);
    await page.locator('#canvas').click({ position, modifiers: ['Shift'] });
    await shows(page, '#body-name', name);
}

/** Waits until the canvas has a colour, as [red, green, blue], within 40 pixels of a body, or until it has not. */
export function paints(page, name, color, wanted = true) {
    const look = ([ref, levels, expected]) => {
        const { x, y } = window.detent.camera.toScreen(window.detent.client.world.body(ref).pose);
        const { data } = document.getElementById('canvas').getContext('2d').getImageData(x - 40, y - 40, 80, 80);
        const isAt = (_, start) => start % 4 === 0 && levels.every((level, i) => Math.abs(data[start + i] - level) < 2);
        return data.some(isAt) === expected;
    };
    return page.waitForFunction(look, [name, color, wanted]);
}
