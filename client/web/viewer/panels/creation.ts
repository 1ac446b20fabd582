// Starting a world: from a built-in scene, or from files that are opened or dropped on the page.

import { SceneFile, type CreateWorld, type DetentError } from 'detent-client';
import { find } from '../dom.js';
import type { Session } from '../session.js';
import { setUpMenu } from './menu.js';
import { attempt, toast } from './toasts.js';

const LONGEST_NAME = 64; // bytes
const LARGEST_FILE = 256 << 20; // bytes

/** The stem, with a number if that is taken. It loses its end only if a name has no room for it. */
function freeName(stem: string, taken: Set<string>): string {
    for (let copy = 1; ; copy++) {
        const suffix = copy > 1 ? `-${copy}` : '';
        const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(LONGEST_NAME - suffix.length));
        const name = stem.slice(0, read) + suffix;
        if (!taken.has(name)) return name;
    }
}

/** Returns the world's name. */
async function create({ client }: Session, stem: string, source: Partial<CreateWorld>): Promise<string> {
    const { worlds } = (await client.request('listWorlds')).worldList;
    const world = freeName(stem, new Set(worlds.map(({ name }) => name)));
    const { created } = await client.request('createWorld', source, { world });
    if (!world.startsWith(stem)) toast(`A world's name can have ${LONGEST_NAME} bytes, so this one is "${world}".`, 'news');
    for (const warning of created.warnings) toast(warning, 'news');
    return created.name;
}

async function contentsOf(file: File): Promise<ArrayBuffer> {
    if (file.size > LARGEST_FILE) throw new Error(`${file.name}: is larger than ${LARGEST_FILE >> 20} MiB`);
    return file.arrayBuffer().catch((cause: unknown) => {
        throw new Error(`${file.name}: cannot be read; if it is a folder, drop the files that are in it`, { cause });
    });
}

// A page is given only the files that the user chose, and not the folders that they are in.
function rulesNameOf({ rulesFile }: SceneFile): string | undefined {
    return rulesFile?.replace(/^.*[/\\]/, '');
}

async function createFrom(session: Session, source: SceneFile, files: File[]): Promise<string> {
    const rulesName = rulesNameOf(source);
    const rules = files.find(({ name }) => name === rulesName);
    if (rulesName !== undefined && !rules)
        throw new Error(`${source.name}: its rules are in ${rulesName}; drop or open the two files together`);
    const scene = source.scene(rules && (await contentsOf(rules)));
    try {
        return await create(session, source.name.replace(/(?!^)\.[^.]*$/, ''), { scene });
    } catch (refusal) {
        // A server does not tell its --max-frame, but hangs up on more.
        const goodbye = session.client.error;
        if (goodbye?.code !== 'frameTooLarge') throw source.blame(refusal as DetentError);
        session.connect();
        await session.client.ready();
        throw new Error(`${source.name}: is too large for this server: ${goodbye.message}`, { cause: refusal });
    }
}

/** Starts a world for each scene, enters the first, and tells in one message of every file that gave none. */
async function startFromFiles(session: Session, files: File[]): Promise<void> {
    if (session.role !== 'backend') throw new Error("Starting a world needs a backend's token.");
    if (!session.mayCreate) throw new Error('This server only shows a replay.');
    const unread = new Map<string, string>(); // why, by the file's name
    const scenes: SceneFile[] = [];
    for (const file of files.filter(({ name }) => !/\.lua$/i.test(name))) {
        try {
            scenes.push(new SceneFile(file.name, await contentsOf(file)));
        } catch (error) {
            unread.set(file.name, (error as Error).message);
        }
    }
    // A scene that could not be read may have named any of the rules.
    for (const { name } of unread.size > 0 ? [] : files.filter((file) => /\.lua$/i.test(file.name)))
        unread.set(name, `${name}: rules need the scene file that names them; drop or open the two together`);
    for (const scene of scenes) unread.delete(rulesNameOf(scene) ?? '');

    const troubles = [...unread.values()];
    const started: string[] = [];
    for (const scene of scenes) {
        try {
            started.push(await createFrom(session, scene, files));
        } catch (error) {
            troubles.push((error as Error).message);
        }
    }
    if (started.length > 1) toast(`Started ${started.join(', ')}.`, 'news');
    if (troubles.length > 0) toast(troubles.join('\n'));
    if (started[0] !== undefined) await session.enter(started[0]);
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
    const chooser = find('file', HTMLInputElement);
    setUpMenu(find('builtin', HTMLSelectElement), (builtinScene) => {
        attempt(create(session, builtinScene, { builtinScene }).then((name) => session.enter(name)));
    });
    find('open', HTMLElement).addEventListener('click', () => {
        chooser.click();
    });
    chooser.addEventListener('change', () => {
        if (chooser.files?.length) attempt(startFromFiles(session, [...chooser.files]));
        chooser.value = '';
    });
    acceptDrops(session);
    session.on('listed', () => (find('create', HTMLElement).hidden = !session.mayCreate));
}
