// The viewer: puts the parts together, and runs a frame at a time.

import { find, setText } from './dom.js';
import { sentence } from './format.js';
import { Workload } from './load.js';
import { offerCreation } from './panels/creation.js';
import { hangCurtain } from './panels/curtain.js';
import { HintBar } from './panels/hints.js';
import { Inspector } from './panels/inspector.js';
import { showMeters } from './panels/meters.js';
import { Toolbar } from './panels/toolbar.js';
import { WorldList } from './panels/worlds.js';
import { Pilot } from './pilot.js';
import { Session } from './session.js';
import { Stage } from './stage.js';
import { Targets } from './targets.js';

const TEXT_PERIOD = 100; // ms; numbers that change faster cannot be read

const session = new Session();
const workload = new Workload(session);
const targets = new Targets(session);
const pilot = new Pilot(session, targets);
const stage = new Stage(session, targets);
const inspector = new Inspector(session, targets, pilot);
const toolbar = new Toolbar(session, stage, targets);
const worlds = new WorldList(session, workload);
const hints = new HintBar();
offerCreation(session);
hangCurtain(session);

function vacancy(): string {
    if (!session.isConnected || session.world) return '';
    if (session.worlds.length > 0) return 'Choose a world from the list.';
    return session.role === 'backend' ? 'There are no worlds. Drop a scene file here.' : 'Your world is not running.';
}

function refreshText(): void {
    const { welcome } = session.client;
    setText(find('identity', HTMLElement), welcome ? `${welcome.serverVersion}, ${welcome.role}` : '');
    setText(find('vacant', HTMLElement), vacancy());
    setText(find('ending', HTMLElement), sentence(session.replayEnd));
    stage.canvas.classList.toggle('aiming', pilot.aims);
    worlds.refresh();
    toolbar.refresh();
    inspector.refresh();
    hints.refresh(session.world);
    showMeters(session, workload);
}

let lastFrame = 0;

function drawFrame(time: number): void {
    requestAnimationFrame(drawFrame);
    session.world?.interpolate(time);
    inspector.follow();
    stage.draw((time - lastFrame) / 1000);
    pilot.update(session.world?.seat, stage.pointer);
    lastFrame = time;
}

requestAnimationFrame(drawFrame);
setInterval(refreshText, TEXT_PERIOD);
refreshText();
