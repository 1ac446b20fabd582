// What stays over the world for as long as it is so: the server is silent, or a fault has paused the world.

import { isAddressedToPlay } from '../address.js';
import { find, setText } from '../dom.js';
import { sentence } from '../format.js';
import type { Session } from '../session.js';

const PERIOD = 100; // ms

// The client pings every second, so even a paused world is heard from in each. This many looks in a row must find
// that the last second brought nothing. They are counted and not timed, as it may be the page that has stood still.
const QUIET_LOOKS = 6;

/** Lua's messages start with the file and the line. */
function describeFault(message: string, isForPlayer: boolean): [title: string, text: string] {
    if (isForPlayer) return ['The game has stopped', 'Something went wrong in it. Tell whoever runs it.'];
    const [, file, line, rest] = /^([^\n]+?):(\d+): (.*)$/s.exec(message) ?? [];
    if (rest !== undefined) return [`The rules failed in ${file}, line ${line}`, rest];
    return ['The world has paused after a fault', sentence(message)];
}

export function setUpAlerts(session: Session): void {
    let quiet = 0;
    setInterval(() => {
        quiet = session.isConnected && session.client.stats.bytesInPerSecond === 0 ? quiet + 1 : 0;
        find('silence', HTMLElement).hidden = quiet < QUIET_LOOKS;

        const fault = session.world?.fault;
        find('fault', HTMLElement).hidden = !fault;
        if (!fault) return;
        const [title, text] = describeFault(fault.message, session.role === 'player' || isAddressedToPlay());
        setText(find('fault-title', HTMLElement), title);
        setText(find('fault-text', HTMLElement), text);
    }, PERIOD);
}
