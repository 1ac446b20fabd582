// The figures in the corner.

import { find, showFacts, type Fact } from '../dom.js';
import { byteRate, fixed, milliseconds } from '../format.js';
import type { Workload } from '../load.js';
import type { Predicting } from '../input/predicting.js';
import type { Session } from '../session.js';

export function showStats(session: Session, loadOf: Workload, predicting: Predicting): void {
    const { roundTrip, bytesInPerSecond, bytesOutPerSecond } = session.client.stats;
    const tickTime = session.listing && loadOf(session.listing.worker)?.tickTime;
    const facts: Fact[] = [
        ['Round trip', roundTrip === undefined ? '–' : milliseconds(1000 * roundTrip)],
        ['In', byteRate(bytesInPerSecond)],
        ['Out', byteRate(bytesOutPerSecond)],
    ];
    if (predicting.running) facts.splice(1, 0, ['Prediction error', `${fixed(1000 * predicting.error, 0)} mm`]);
    if (session.role === 'backend')
        facts.unshift(['Tick time', tickTime === undefined ? '–' : milliseconds(tickTime)]);
    showFacts(find('stats', HTMLElement), session.isConnected ? facts : []);
}
