// Starting a world: from a built-in scene, or from files that are opened or dropped on the page.

import { parseScene, type CreateWorld, type Scene } from 'detent-client';
import { find } from '../dom.js';
import type { Session } from '../session.js';
import { attempt, toast } from './toasts.js';

const LONGEST_STEM = 15; // characters of up to 4 bytes, which leaves room in a name for a number

async function start(session: Session, stem: string, source: Partial<CreateWorld>): Promise<void> {
    const taken = new Set(session.worlds.map((world) => world.name));
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem}-${copy}`;
    const { created } = await session.client.request('createWorld', source, { world: name });
    for (const warning of created.warnings) toast(warning, 'news');
    await session.enter(name);
}

// A page is given only the files that the user chose, and not the folders that they are in.
async function withRules(scene: Scene, files: File[]): Promise<Scene> {
    const { rules } = scene;
    if (!rules?.file || rules.source) return scene;
    const name = rules.file.replace(/^.*\//, '');
    const file = files.find((each) => each.name === name);
    if (!file) throw new Error(`its rules are in ${name}; drop or open the two files together`);
    return { ...scene, rules: { ...rules, source: await file.text() } };
}

async function startFromFiles(session: Session, files: File[]): Promise<void> {
    const file = files.find(({ name }) => !/\.lua$/i.test(name));
    if (!file) throw new Error('Rules need their scene file. Drop or open the two together.');
    if (session.role !== 'backend') throw new Error("Starting a world needs a backend's token.");
    const stem = Array.from(file.name.replace(/\.json$/i, '')).slice(0, LONGEST_STEM).join('') || 'scene';
    try {
        await start(session, stem, { scene: await withRules(parseScene(await file.arrayBuffer()), files) });
    } catch (cause) {
        throw new Error(`${file.name}: ${(cause as Error).message}`, { cause });
    }
}

function acceptDrops(session: Session): void {
    const dropZone = find('drop', HTMLElement);
    addEventListener('dragover', (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        dropZone.hidden = false;
    });
    addEventListener('dragleave', (event) => {
        if (!event.relatedTarget) dropZone.hidden = true;
    });
    addEventListener('drop', (event) => {
        const files = [...(event.dataTransfer?.files ?? [])];
        dropZone.hidden = true;
        if (files.length === 0) return;
        event.preventDefault();
        attempt(startFromFiles(session, files));
    });
}

export function setUpCreation(session: Session): void {
    const builtin = find('builtin', HTMLSelectElement);
    const chooser = find('file', HTMLInputElement);
    builtin.addEventListener('change', () => {
        attempt(start(session, builtin.value, { builtinScene: builtin.value }));
        builtin.value = '';
        builtin.blur();
    });
    find('open', HTMLElement).addEventListener('click', () => {
        chooser.click();
    });
    chooser.addEventListener('change', () => {
        if (chooser.files?.length) attempt(startFromFiles(session, [...chooser.files]));
        chooser.value = '';
    });
    acceptDrops(session);
    session.on('status', () => (find('create', HTMLElement).hidden = session.role !== 'backend'));
}
