// Tells the user of what the server says unasked.

import { nameOf, tickName } from '../format.js';
import { clearLasting, toast } from '../panels/toasts.js';
import type { Session } from '../session.js';
import { explain, isForProgrammer, setRole } from './wording.js';

export function setUpNews(session: Session): void {
    session.on('status', () => setRole(session.role));
    session.on('entered', () => {
        if (session.world) clearLasting();
    });
    session.onClient((client) => {
        client.on('inputRefused', (error) => toast(explain(error)));
        client.on('worldRestored', ({ restoredTick }) => {
            const exactly = `The world has been restored from its checkpoint at ${tickName(restoredTick)}.`;
            toast(isForProgrammer() ? exactly : 'The server has restarted, and the game goes on from its last save.', 'news');
        });
        client.on('worldReset', () => toast('The world has been reset.', 'news'));
        client.on('crushed', ({ body }) => {
            toast(`${nameOf(client.world?.body(body) ?? { id: body, name: '' })} is being crushed.`, 'news');
        });
        client.on('worldDestroyed', (_, { world }) => {
            // The session tells of one that went while the connection was down.
            if (session.isConnected) toast(`The world "${world}" has been destroyed.`);
        });
    });
}
