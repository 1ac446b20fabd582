// The two predictors, behind one interface. Each plays for WARM_UP, and is then measured for SECONDS.
//
// `play` puts some players in each of some worlds, and gives their figures together.
// `run` plays as runner.c does, and gives the frames.

import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';

export const WARM_UP = 4; // s
export const SECONDS = 28;

export function percentile(values, share) {
    return [...values].sort((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}

async function jsonLines(program, ...args) {
    const { stdout } = await promisify(execFile)(join(dirname(process.env.DETENT), program), args.map(String));
    return stdout.trim().split('\n').map((line) => JSON.parse(line));
}

export async function runBots({ address }, ...options) {
    const times = ['--warmup', WARM_UP, '--seconds', SECONDS];
    return (await jsonLines('detent', 'bots', '--server', address, '--json', ...times, ...options))[0];
}

export const native = {
    name: 'libdetent-predict',
    crowd: 16,
    cpu: { label: 'CPU in the arena, % of a core', target: 5 },

    async play(network, { scene, worlds, world, players, behaviour }) {
        const where = world ? ['--world', world] : ['--scene', scene, '--worlds', worlds];
        const bots = await runBots(network, ...where, '--players', players, '--behaviour', behaviour, '--predict');
        const { predictionErrorSamples: samples, predictionErrorMedian: median, predictionErrorP95: p95 } = bots;
        return { samples, median, p95, late: bots.lateInputShare, cpu: 100 * bots.botCpuShare, bots };
    },

    run: ({ address }, world) => jsonLines('prediction_runner', address, world, WARM_UP + SECONDS),
};

export async function inChromium(browser) {
    const entryPoints = [fileURLToPath(new URL('page.js', import.meta.url))];
    const [bundle] = (await build({ entryPoints, bundle: true, minify: true, write: false })).outputFiles;

    async function watch({ address }, start) {
        const page = await browser.newPage();
        await page.goto(`http://${address}/healthz`); // A blank page of the server's own origin.
        await page.addScriptTag({ content: bundle.text });
        const devtools = await page.context().newCDPSession(page);
        await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
        const read = async () => {
            const { metrics } = await devtools.send('Performance.getMetrics');
            const script = 1000 * metrics.find(({ name }) => name === 'ScriptDuration').value;
            return { ...(await page.evaluate('takeTally()')), script };
        };
        await start(page);
        await sleep(1000 * WARM_UP);
        const first = await read();
        await sleep(1000 * SECONDS);
        const last = await read();
        await page.close();
        return { ...last, script: last.script - first.script };
    }

    return {
        name: 'detent-client/predict in Chromium',
        crowd: 8, // More would not keep 60 frames a second on one thread.
        cpu: { label: 'script a frame in the arena, ms', target: 4 },

        async play(network, { scene, worlds = 1, world, players, behaviour }) {
            const names = Array.from({ length: worlds }, (_, i) => world ?? `${scene}${i}`);
            const backend = await network.connect();
            for (const name of world ? [] : names)
                await backend.request('createWorld', { builtinScene: scene }, { world: name });
            const seats = names.flatMap((name) => Array(players).fill(name));
            const { errors, inputs, lateInputs, script, frameCount } = await watch(network, (page) =>
                Promise.all(seats.map((name, i) => page.evaluate(`startPlayer('${name}', '${behaviour}', ${i + 1})`))),
            );
            const [median, p95] = [percentile(errors, 0.5), percentile(errors, 0.95)];
            return { samples: errors.length, median, p95, late: lateInputs / inputs, cpu: script / frameCount };
        },

        async run(network, world) {
            return (await watch(network, (page) => page.evaluate(`startRunner('${world}')`))).frames;
        },
    };
}
