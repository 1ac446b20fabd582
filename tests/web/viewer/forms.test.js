// The forms for targets, the menus and the plots, used with the keyboard.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { askUntil, launchChromium, openViewer, selectMiddle, shows, takeSeat } from '../support/browser.js';
import { ball, startLab, startLabWithTokens, startSlowNetwork, test, until } from '../support/servers.js';

const ARM = { bodies: [ball('arm')], targetAngles: [{ body: 'arm', angle: 1, maxSpeed: 7 }] };

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function inspect(t, server, { locale = 'en-GB', hash } = {}) {
    const page = await openViewer(t, browser, server, hash, { locale });
    await selectMiddle(page);
    return page;
}

function formOf(page, name) {
    const form = page.getByRole('group', { name });
    const field = (label) => form.getByLabel(new RegExp(`^${label}`));
    return {
        field,
        async enter(label, text) {
            await field(label).fill(text);
            await page.keyboard.press('Enter');
        },
        async holds(label, text) {
            const input = await field(label).elementHandle();
            await page.waitForFunction(([{ value }, wanted]) => value === wanted, [input, text]);
        },
        refuses: (hasText) => form.getByRole('alert').filter({ hasText }).waitFor(),
    };
}

/** The first body's targets, once they pass a test. */
async function targetsOnce(client, passes = () => true) {
    const first = ({ targetList }) => targetList.bodies[0] ?? {};
    return first(await askUntil(client, 'getTargets', {}, (answer) => passes(first(answer))));
}

const hasFocus = (locator) => locator.evaluate((node) => node === document.activeElement);

for (const [locale, shown, read, refused] of [
    [
        'en-GB',
        '57.2958',
        { '0,5': 0.5, '−45.1': -45.1, '1.125': 1.125, '1,000.5': 1000.5, ' 2e1 ': 20, '－３': -3, '0,125': 0.125 },
        { abc: 'such as -0.5', '1,000': 'Type 1000 or 1,', '1.2.3': 'such as', '1 2': 'such as', '0x10': 'such as' },
    ],
    [
        'de-DE',
        '57,2958',
        { '0,5': 0.5, '−45,1': -45.1, '1,125': 1.125, '1.000,5': 1000.5, 2.5: 2.5, '1\u202F000': 1000, ',25': 0.25 },
        { '-': 'such as -0,5', '1.250': 'Type 1250 or 1,25,', '1,2,3': 'such as', '1e999': 'such as', '10²': 'such as' },
    ],
]) {
    test(`in ${locale}, a number is read rightly or is refused beside its field`, async (t) => {
        const { server, client } = await startLab(t, ARM);
        const page = await inspect(t, server, { locale });
        const form = formOf(page, 'Target angle');
        await form.holds('Angle', shown);
        for (const [text, value] of Object.entries(read)) {
            await form.enter('Face x', text);
            await targetsOnce(client, ({ targetAngle }) => targetAngle.point?.x === value);
        }
        const kept = (await targetsOnce(client)).targetAngle;
        for (const [text, reason] of Object.entries(refused)) {
            await form.enter('Face x', text);
            await form.refuses(reason);
            assert.equal(await form.field('Face x').inputValue(), text);
        }
        await form.enter('Max torque', '-1');
        await form.refuses(/^Must be .*-1/);
        assert.deepEqual((await targetsOnce(client)).targetAngle, kept);
    });
}

test('Escape abandons an edit, then leaves the field, and only then deselects; Enter keeps the focus', async (t) => {
    const { server, client } = await startLab(t, ARM);
    const page = await inspect(t, server);
    const form = formOf(page, 'Target angle');
    for (const text of ['90', '']) {
        await form.field('Angle').fill(text);
        await page.keyboard.press('Escape');
        await form.holds('Angle', '57.2958');
    }
    await form.enter('Max speed', '3.0');
    await form.holds('Max speed', '3');
    assert.ok(await hasFocus(form.field('Max speed')));

    await form.field('Method').focus();
    await page.keyboard.press('ArrowDown');
    const { targetAngle } = await targetsOnce(client, (targets) => targets.targetAngle.method === 'teleport');
    assert.deepEqual(targetAngle, { angle: 1, maxSpeed: 3, method: 'teleport' });
    assert.ok(await hasFocus(form.field('Method')));

    await page.keyboard.press('Escape');
    assert.ok(await hasFocus(page.locator('#canvas')));
    assert.ok(await form.field('Method').isVisible());
    await page.keyboard.press('Escape');
    await form.field('Method').waitFor({ state: 'hidden' });
});

test('on a slow link, each of three fields that are typed in a row keeps its value', async (t) => {
    const { server, client } = await startLab(t, ARM);
    const page = await inspect(t, await startSlowNetwork(t, server, '--delay', '300'));
    const form = formOf(page, 'Target angle');
    await form.holds('Max speed', '7');
    await form.field('Method').focus();
    for (const key of ['Tab', '6', 'Tab', '7', 'Tab', '8', 'Tab']) await page.keyboard.press(key);
    const { targetAngle } = await targetsOnce(client, (targets) => targets.targetAngle.maxTorque === 8);
    assert.deepEqual(targetAngle, { angle: 1, method: 'braking', maxSpeed: 6, maxAcceleration: 7, maxTorque: 8 });
    const labels = ['Max speed', 'Max accel', 'Max torque'];
    assert.deepEqual(await Promise.all(labels.map((label) => form.field(label).inputValue())), ['6', '7', '8']);
});

test('facing targets, axes and local targets can be edited', async (t) => {
    const posts = [ball('west', { position: { x: -3 } }), ball('east', { position: { x: 3 } })];
    const { server, client, world } = await startLab(t, { ...ARM, bodies: [...ARM.bodies, ...posts] });
    const page = await inspect(t, server);
    const [turn, move] = [formOf(page, 'Target angle'), formOf(page, 'Target velocity')];
    await turn.enter('Face name', 'wets');
    await turn.refuses(/did you mean "west"\?$/);
    await turn.enter('Face name', `#${world.body('west').id}`);
    await turn.holds('Face name', 'west');
    await turn.holds('Angle', '');
    await turn.enter('Forward', '90');
    const { targetAngle } = await targetsOnce(client, (targets) => targets.targetAngle.forward.y === 1);
    assert.equal(targetAngle.track, world.body('west').id);

    await turn.enter('Spin', '-9');
    await shows(page, '#plots', 'target −7.0 rad/s');
    await move.field('Frame').selectOption('local');
    await move.field('Axes').selectOption('y');
    await move.field('x').waitFor({ state: 'hidden' });
    await move.enter('y', '0.3');
    await shows(page, '#plots', 'target 0.3 m/s');
    const { targetVelocity } = await targetsOnce(client);
    assert.deepEqual(targetVelocity, { velocity: { x: 0, y: 0.3 }, axes: 'y', local: true, method: 'impulse' });
});

test("a player's plot shows the speed that its limits allow, and a spectator's forms are legible", async (t) => {
    const scene = { ...ARM, bodies: [ball('arm', { seat: true, limits: { maxSpeed: 3 } })] };
    const { server, sign } = await startLabWithTokens(t, scene);
    const spectator = await inspect(t, server, { hash: `#token=${sign('spectator')}` });
    const looks = await formOf(spectator, 'Target angle').field('Angle').evaluate((input) => {
        const [own, form, page] = [input, input.closest('fieldset'), document.body].map((at) => getComputedStyle(at));
        return [input.matches(':disabled'), own.opacity, form.opacity, own.color === page.color];
    });
    assert.deepEqual(looks, [true, '1', '1', true]);

    const page = await openViewer(t, browser, server, `#token=${sign('player')}`);
    await takeSeat(page);
    await page.keyboard.down('d');
    await shows(page, '#plots', 'target 3.0 m/s');
    await formOf(page, 'Target velocity').enter('Max speed', '2');
    await shows(page, '#plots', 'target 2.0 m/s');
});

test('keys browse a menu, and only Enter acts', async (t) => {
    const { server, client, world } = await startLab(t, {});
    const page = await openViewer(t, browser, server);
    await page.locator('#spawn:enabled').waitFor();
    await page.locator('#builtin').focus();
    for (const key of ['ArrowDown', 'h', 'Escape']) await page.keyboard.press(key);
    await page.locator('#spawn').focus();
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await until(client, () => world.bodies.size > 0);
    await shows(page, '#body-kind', '#1');
    assert.deepEqual([world.bodies.size, world.body(1).definition.shapes[0].circle], [1, { radius: 0.5 }]);
    assert.equal((await client.request('listWorlds')).worldList.worlds.length, 1);
    assert.ok(await hasFocus(page.locator('#spawn')));
});

test('"Turn all" turns more bodies than one answer or one batch holds', async (t) => {
    const place = (i) => ({ x: 2 * (i % 35), y: 2 * Math.floor(i / 35) });
    const bodies = Array.from({ length: 1050 }, (_, i) => ball(`b${i}`, { position: place(i) }));
    const targetAngles = bodies.map(({ name }) => ({ body: name, angle: 0 }));
    const { server, client, world } = await startLab(t, { bodies, targetAngles });
    const page = await openViewer(t, browser, server);
    await page.getByRole('button', { name: 'Turn all' }).click();
    const hasTurned = ({ angle }) => Math.abs(angle - (2 * Math.PI) / 3) < 0.05;
    await until(client, () => [...world.bodies.values()].every(hasTurned));
});
