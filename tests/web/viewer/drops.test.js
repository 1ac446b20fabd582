// Files that are dropped on the viewer. tests/web/client/scene.test.js compares its reader with the CLI's.

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { dropFiles, launchChromium, openViewer, reaches, shows, takeSeat } from '../support/browser.js';
import { ball, startLab, test } from '../support/servers.js';

const SCENE = JSON.stringify({ bodies: [ball('café')] }, null, 1);

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function setUp(t, scene = {}, options = []) {
    const { server, client } = await startLab(t, scene, { options });
    const page = await openViewer(t, browser, server);
    await shows(page, '#title', 'lab');
    const worlds = async () => (await client.request('listWorlds')).worldList.worlds.map(({ name }) => name).sort();
    return { page, worlds };
}

test('each dropped scene starts a world that has its whole name, however the file was saved', async (t) => {
    const { page, worlds } = await setUp(t);
    const longest = 'é'.repeat(32);
    await dropFiles(page, {
        'the second level, with the lift.v2.JSON': Buffer.from(`\uFEFF${SCENE.replaceAll('\n', '\r\n')}`, 'utf16le'),
        'lab.json': `\uFEFF${SCENE}`,
        'bad.json': '{',
        [`${longest}.json`]: SCENE,
        [`${longest}.txt`]: SCENE,
        'worse.json': '',
    });
    await shows(page, '#title', 'the second level, with the lift.v2');
    await shows(page, '#toasts', /bad\.json:1:1: invalid JSON.*\s+worse\.json:1:1: is empty/);
    const numbered = `${longest.slice(1)}-2`;
    assert.deepEqual(await worlds(), ['lab', 'lab-2', 'the second level, with the lift.v2', numbered, longest]);
});

test('a bad file is refused with its line and the cause, and the connection is kept', async (t) => {
    const { page, worlds } = await setUp(t);
    const connections = page.addresses.length;
    for (const [contents, message] of [
        ['{"bodies": [{}],\n "bodies": []}', `a.json:2:2: invalid JSON: duplicate object key near '"bodies"'`],
        [Buffer.from(SCENE, 'latin1'), 'a.json:4:16: is neither UTF-8 nor UTF-16 text (save the file as UTF-8)'],
        [SCENE.replace('circle', 'circel'), 'a.json:7:6: bodies[0].shapes[0].circel: unknown key; did you mean'],
        [SCENE.replace('0.5', '-1'), 'a.json:8:7: bodies[0].shapes[0].circle.radius: must be'],
        [JSON.stringify({ rules: { source: '-'.repeat(4 << 20) } }), 'a.json:1:1: is too large'],
    ]) {
        await dropFiles(page, { 'a.json': contents });
        await shows(page, '#toasts', message);
    }
    await dropFiles(page, { 'roomy.json': SCENE + ' '.repeat(5 << 20) });
    await shows(page, '#title', 'roomy');
    assert.deepEqual([await worlds(), page.addresses.length], [['lab', 'roomy'], connections]);
});

test('a name that is too long is cut, and the user is told', async (t) => {
    const { page } = await setUp(t);
    await dropFiles(page, { [`${'n'.repeat(70)}.json`]: SCENE });
    await shows(page, '#toasts', `64 bytes, so this one is "${'n'.repeat(64)}".`);
});

test('a scene over a lowered --max-frame is refused by name, and the seat and the other files are kept', async (t) => {
    const { page, worlds } = await setUp(t, { bodies: [ball('ship', { seat: true })] }, ['--max-frame', '4096']);
    await takeSeat(page);
    const player = () => page.evaluate(() => window.detent.client.world?.player?.id);
    const earlier = await player();
    const large = JSON.stringify({ rules: { source: '-'.repeat(2 << 20) } });
    await dropFiles(page, { 'large.json': large });
    await shows(page, '#toasts', /large\.json: is too large for this server: .* 4096 \(--max-frame\)/);
    await reaches(page, 'connected');
    await page.waitForFunction(() => window.detent.client.world?.seat);
    assert.equal(await player(), earlier);
    await dropFiles(page, { 'large.json': large, 'small.json': SCENE });
    await shows(page, '#title', 'small');
    assert.deepEqual(await worlds(), ['lab', 'small']);
});

test('a scene that is dropped with its rules runs them, and either alone says what is missing', async (t) => {
    const { page } = await setUp(t);
    const scene = JSON.stringify({ rules: { file: 'lua/tag.lua' } });
    const rules = 'function on.start() world.setProperties { values = { phase = "début" } } end';
    await dropFiles(page, { 'tag.json': scene });
    await shows(page, '#toasts', 'tag.json: its rules are in tag.lua');
    await dropFiles(page, { 'tag.lua': rules });
    await shows(page, '#toasts', 'tag.lua: rules need the scene file');
    await dropFiles(page, { 'tag.lua': Buffer.from(rules, 'latin1'), 'tag.json': scene });
    await shows(page, '#toasts', 'rules.file: lua/tag.lua: is neither UTF-8');
    await dropFiles(page, { 'tag.lua': '\nend', 'tag.json': scene });
    await shows(page, '#toasts', /tag\.json:1:\d+: rules.*tag\.lua:2/);
    await dropFiles(page, { 'tag.lua': Buffer.from(`\uFEFF${rules}`, 'utf16le'), 'tag.json': scene });
    await shows(page, '#readout', 'phasedébut');
});
