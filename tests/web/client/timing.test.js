// The parts that take the time as an argument, at times of the test's choosing.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Backoff } from '../../../client/web/dist/timing/backoff.js';
import { StatsRecorder } from '../../../client/web/dist/timing/stats.js';
import { Playback } from '../../../client/web/dist/timing/playback.js';
import { Heartbeat } from '../../../client/web/dist/timing/heartbeat.js';

/** Plays 20 snapshots a second, each held up by `lateness(i)` s, and returns each frame's advance in ticks. */
function play(playback, from, to, lateness) {
    const advances = [];
    let next = from * 20;
    let shown;
    for (let frame = from * 60; frame < to * 60; frame++) {
        const now = frame / 60 + 0.001;
        for (; next / 20 + lateness(next) <= now; next++) playback.record(3 * next, false, now);
        const tick = playback.advance(now);
        advances.push(tick - (shown ?? tick));
        shown = tick;
    }
    return advances;
}

const isSmooth = (advances) => advances.every((ticks) => Math.abs(ticks - 1) <= 0.1001);

test('the delay grows to cover jitter and shrinks after it, with smooth motion', () => {
    const playback = new Playback(60, 20);
    assert.ok(isSmooth(play(playback, 0, 5, () => 0).slice(60)));
    assert.ok(Math.abs(playback.delay - 0.06) < 0.001, `${playback.delay} s`);

    const jittery = play(playback, 5, 15, (i) => (i % 5 === 2 ? 0.12 : 0));
    assert.ok(jittery.every((ticks) => ticks >= 0));
    assert.ok(isSmooth(jittery.slice(240)));
    assert.ok(playback.delay > 0.17 && playback.delay < 0.21, `${playback.delay} s`);

    assert.ok(isSmooth(play(playback, 15, 25, () => 0).slice(1)));
    assert.ok(playback.delay < 0.07, `${playback.delay} s`);
});

test('the picture stops at the newest snapshot, and catches up at once after a tab was hidden', () => {
    const playback = new Playback(60, 20);
    play(playback, 0, 5, () => 0);
    assert.equal(playback.advance(6), 297);
    for (let i = 100; i <= 1200; i++) playback.record(3 * i, false, i / 20);
    assert.ok(playback.advance(60) > 3590);
});

test('after a stall, the picture and its delay are back at once', () => {
    for (const stall of [0.2, 0.5, 2, 60]) {
        const playback = new Playback(60, 20);
        const advances = play(playback, 0, 9 + stall, (i) => (i < 100 ? 0 : Math.max(0, 5 + stall - i / 20)));
        const after = advances.slice(Math.round((5 + stall) * 60) + 2);
        assert.ok(after.every((ticks) => Math.abs(ticks - 1) < 1e-6), `after ${stall} s`);
        assert.ok(Math.abs(playback.delay - 0.06) < 0.02, `${playback.delay} s`);
    }
});

test('when the server skips ticks, the delay is right again within a few snapshots', () => {
    for (const lost of [0.2, 0.5, 2]) {
        const playback = new Playback(60, 20);
        const advances = play(playback, 0, 5.6 + lost, (i) => (i < 100 ? 0 : lost));
        assert.ok(isSmooth(advances.slice(-18)), `after ${lost} s`);
        assert.ok(playback.delay < 0.08, `${playback.delay} s`);
    }
});

test('a server is dead after the idle timeout, but not because this end was away', () => {
    const heartbeat = new Heartbeat(15_000, 0);
    for (let now = 1000; now < 15_000; now += 1000) assert.equal(heartbeat.beat(now), true);
    assert.equal(heartbeat.beat(15_000), false);

    heartbeat.hear(20_000);
    assert.deepEqual([1, 2, 3, 4].map((minutes) => heartbeat.beat(minutes * 60_000)), [true, true, true, false]);
});

test('delays double up to 3 s with jitter, and start afresh only after a steady connection', () => {
    const backoff = new Backoff(Infinity);
    const shares = [100, 200, 400, 800, 1600, 3000, 3000].map((most) => backoff.fail(0) / most);
    assert.ok(shares.every((share) => share >= 0.5 && share <= 1), String(shares));
    assert.ok(new Set(shares).size > 1);
    backoff.succeed(1000);
    assert.ok(backoff.fail(2000) >= 1500);
    backoff.succeed(5000);
    assert.ok(backoff.fail(20_000) <= 100);
});

test('a rate is that of the last second, and the round trip a median', () => {
    const stats = new StatsRecorder();
    for (let now = 0; now < 3000; now += 50) stats.received.add(10, now);
    for (const milliseconds of [900, 20, 30, 500, 10, 25]) stats.addRoundTrip(milliseconds);
    assert.deepEqual(stats.read(3000), { roundTrip: 0.025, bytesInPerSecond: 200, bytesOutPerSecond: 0 });
    assert.equal(stats.read(3500).bytesInPerSecond, 100);
    assert.equal(stats.read(9000).bytesInPerSecond, 0);
});
