// The viewer: puts the parts together, and runs a frame at a time.

import { isAddressedToPlay } from './address.js';
import { find, setText } from './dom.js';
import { sentence } from './format.js';
import { Insight } from './insight/insight.js';
import { watchLoad } from './load.js';
import { setUpAlerts } from './notices/alerts.js';
import { setUpNews } from './notices/news.js';
import { setUpCreation } from './panels/creation.js';
import { showHints } from './panels/hints.js';
import { Inspector } from './panels/inspector.js';
import { setUpOverlay } from './panels/overlay.js';
import { showProperties } from './panels/properties.js';
import { showStats } from './panels/stats.js';
import { setUpToolbar } from './panels/toolbar.js';
import { setUpWorldList } from './panels/worlds.js';
import { PlayerInput } from './input/player-input.js';
import { Predicting } from './input/predicting.js';
import { setUpPlayLink } from './play/link.js';
import { PlayMode } from './play/mode.js';
import { Session } from './session.js';
import { Targets } from './targets.js';
import { setUpDrawers } from './view/drawers.js';
import { Viewport } from './view/viewport.js';

const TEXT_PERIOD = 100; // ms; numbers that change faster cannot be read

const session = new Session();
setUpNews(session);
setUpAlerts(session);
const insight = new Insight(session);
const workload = watchLoad(session);
const targets = new Targets(session);
const predicting = new Predicting(session);
const input = new PlayerInput(session, targets, predicting);
const viewport = new Viewport(session, targets, predicting, insight);
const inspector = new Inspector(session, targets, input, insight);
const refreshToolbar = setUpToolbar(session, viewport, targets, predicting);
const refreshWorlds = setUpWorldList(session, workload);
setUpCreation(session);
setUpOverlay(session);
setUpDrawers(session);
const playMode = new PlayMode(session);
const refreshPlayLink = setUpPlayLink(session);

// For the browser's console.
Object.defineProperty(window, 'detent', {
    get: () => ({ client: session.client, prediction: predicting.running, camera: viewport.camera }),
});

function noWorldText(): string {
    if (!session.isConnected || session.world) return '';
    if (isAddressedToPlay()) return 'This game is not running.';
    if (session.worlds.length > 0) return 'Choose a world from the list.';
    return session.role === 'backend' ? 'There are no worlds. Drop a scene file here.' : 'Your world is not running.';
}

function refreshText(): void {
    const { welcome } = session.client;
    setText(find('identity', HTMLElement), welcome ? `${welcome.serverVersion}, ${welcome.role}` : '');
    setText(find('vacant', HTMLElement), noWorldText());
    setText(find('ending', HTMLElement), sentence(session.replayEnd));
    viewport.canvas.classList.toggle('aiming', input.aims);
    playMode.refresh();
    input.refresh();
    refreshPlayLink();
    refreshWorlds();
    refreshToolbar();
    inspector.refresh();
    showHints(session.world);
    showProperties(session.world);
    showStats(session, workload, predicting);
}

let lastFrame = 0;

function drawFrame(time: number): void {
    requestAnimationFrame(drawFrame);
    session.world?.interpolate(time);
    inspector.follow();
    viewport.draw((time - lastFrame) / 1000);
    input.update(session.world?.seat, viewport.pointer);
    lastFrame = time;
}

requestAnimationFrame(drawFrame);
setInterval(refreshText, TEXT_PERIOD);
refreshText();
