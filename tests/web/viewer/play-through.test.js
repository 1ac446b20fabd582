// An autopilot plays the built-in games to their ends through the page, with fingers or keys alone. The test steps
// the world between its moves, so the machine's speed does not matter. DETENT_PLAY_ALL=1 runs all nine, and not one.
/* global detent */

import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { launchChromium, openViewer, shows } from '../support/browser.js';
import { frames, handsOn, LAPTOP, SIDEWAYS, UPRIGHT } from '../support/hands.js';
import { pausedWorld, test } from '../support/servers.js';

const MOST_TICKS = 6000;

let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

/** -1, 0 or 1: which way to push, to come to rest at a goal. */
function towards(goal, place, speed) {
    const left = goal - place - (speed * Math.abs(speed)) / 100;
    return Math.abs(left) < 0.25 ? 0 : Math.sign(left);
}

// Each pilot yields the controls to hold for the next few ticks. Those that it leaves out are let go.

function* runToTheFlag(world, me) {
    const heading = (x) => [towards(x, me.position.x, me.velocity.x), 0];
    function* walk(x) {
        while (Math.abs(x - me.position.x) > 0.35) yield { Walk: heading(x) };
    }
    function* jump(x) {
        while (me.character.grounded) yield { Walk: heading(x), Jump: true };
        while (!me.character.grounded) yield { Walk: heading(x), Jump: true };
        yield {};
    }
    function* hops(...pairs) {
        for (const [from, to] of pairs) {
            yield* walk(from);
            while (!me.character.grounded) yield {};
            yield* jump(to);
        }
    }
    function* wait(isTime) {
        while (!isTime()) yield {};
    }
    const ferry = world.body('ferry');
    yield* hops([28.6, 33], [34.5, 40], [41.5, 44], [44.5, 49.5], [50.5, 56], [59.5, 65]);
    yield* walk(68.5);
    yield* wait(() => me.position.y > -12.6);
    yield* hops([68.2, 65], [64.6, 60.8], [60.7, 54.5], [53.6, 48.5], [47.6, 42]);
    yield* wait(() => ferry.position.x > 37 && ferry.position.x < 38 && ferry.velocity.x > 0);
    yield* jump(38.8);
    yield* wait(() => ferry.position.x < 24.3);
    yield* jump(20);
    yield* hops([18.6, 13.5], [12.6, 7]);
    while (!me.properties.best) yield { Walk: [-1, 0] };
}

/** It goes round the cover, and fires from straight below its enemy, whom each hit pushes aside. */
function* scoreAKill(world, me) {
    const aside = () => world.body('blue2').position.x - me.position.x;
    const pause = (steps) => Array(steps).fill({});
    while (me.position.y > -14) yield { Move: [0, -1] };
    while (aside() > 0.6) yield { Move: [1, 0] };
    while (!me.properties.kills) {
        yield* pause(4);
        if (Math.abs(aside()) > 0.25) yield { Move: [Math.sign(aside()), 0] };
        else yield* [{ Aim: [0, 1] }, ...pause(8), { Fire: true }];
    }
}

/** It keeps 10 m from the island, clear of the ice and the gravel. */
function* driveALap(_, me) {
    while (!me.properties.laps) {
        const { position, velocity, angle } = me;
        const out = { x: position.x - Math.max(-120, Math.min(position.x, 120)), y: position.y };
        const wide = Math.hypot(out.x, out.y) - 30;
        const wanted = Math.atan2(out.y, out.x) + Math.PI / 2 + Math.atan(wide / 12);
        const error = Math.sin(wanted - angle) - 0.3 * me.angularVelocity;
        yield { Steer: [Math.abs(error) < 0.1 ? 0 : -Math.sign(error), 0], Go: Math.hypot(velocity.x, velocity.y) < 13 };
    }
}

const GAMES = {
    platformer: { pilot: runToTheFlag, ticks: 2, score: /best[\d.]+/ },
    shooter: { pilot: scoreAKill, ticks: 3, score: /kills1/ },
    track: { pilot: driveALap, ticks: 10, score: /best[\d.]+laps1/ },
};

async function playThrough(t, builtinScene, screen) {
    const { pilot, ticks, score } = GAMES[builtinScene];
    const { server, client, world } = await pausedWorld(t, { builtinScene });
    const page = await openViewer(t, browser, server, '#world=lab&play', screen);
    await shows(page, '#hints', screen.hasTouch ? /Hold|rim/ : /A.*D/);
    await frames(page);
    const me = world.body(await page.evaluate('detent.client.world.seat.id'));
    const set = await handsOn(page, screen);
    await client.request('step', { ticks: 10 });

    let held = {};
    for (const wanted of pilot(world, me)) {
        const changed = Object.keys({ ...held, ...wanted }).filter((name) => `${held[name]}` !== `${wanted[name]}`);
        for (const name of changed) await set(name, wanted[name] ?? (Array.isArray(held[name]) ? [0, 0] : false));
        held = wanted;
        if (changed.length > 0) {
            await frames(page);
            // The server answers after it has taken the page's inputs.
            await page.evaluate((body) => detent.client.request('explain', { body }).then(() => true), me.id);
        }
        await client.request('step', { ticks });
        assert.ok(world.tick < MOST_TICKS, `it is stuck at ${JSON.stringify(me.position)}`);
    }
    await shows(page, '#readout', score);
    assert.equal(await page.locator('#toasts li').count(), 0);
}

const SCREENS = { 'touch, upright': UPRIGHT, 'touch, sideways': SIDEWAYS, keys: LAPTOP };

for (const game of Object.keys(GAMES)) {
    for (const [name, screen] of Object.entries(SCREENS)) {
        if (process.env.DETENT_PLAY_ALL || (game === 'shooter' && screen === UPRIGHT))
            test(`${game} is played to its end by ${name}`, (t) => playThrough(t, game, screen), 600_000);
    }
}
