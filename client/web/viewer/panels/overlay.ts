// Covers the page while there is no connection, and says why.

import { find, setText } from '../dom.js';
import { sentence } from '../format.js';
import { explain } from '../notices/wording.js';
import type { Session } from '../session.js';

interface Notice {
    state: 'connecting' | 'lost' | 'needed' | 'refused' | 'closed';
    title: string;
    text: string;
}

function noticeFor({ client: { state, error }, hasToken }: Session): Notice | undefined {
    const reason = error ? sentence(explain(error).replace(/\.$/, '')) : '';
    if (state === 'connected') return undefined;
    if (state === 'connecting') return { state, title: 'Connecting', text: `To ${location.host}.` };
    if (state === 'reconnecting') return { state: 'lost', title: 'Lost the server', text: `${reason} Trying again.` };
    if (error?.code !== 'unauthenticated') return { state, title: 'Not connected', text: reason };
    if (hasToken) return { state: 'refused', title: 'The token was refused', text: reason };
    return { state: 'needed', title: 'This server needs a token', text: 'It is kept until this tab is closed.' };
}

export function setUpOverlay(session: Session): void {
    const overlay = find('overlay', HTMLElement);
    const login = find('login', HTMLFormElement);
    const token = find('token', HTMLInputElement);
    const retry = find('retry', HTMLElement);
    login.addEventListener('submit', (event) => {
        event.preventDefault();
        session.connect(token.value.trim());
        login.reset();
    });
    retry.addEventListener('click', () => {
        session.connect();
    });
    session.on('status', () => {
        const notice = noticeFor(session);
        overlay.hidden = !notice;
        overlay.dataset.state = notice?.state ?? 'connected';
        setText(find('overlay-title', HTMLElement), notice?.title ?? '');
        setText(find('overlay-text', HTMLElement), notice?.text ?? '');
        retry.hidden = notice?.state !== 'closed';
        login.hidden = notice?.state !== 'needed' && notice?.state !== 'refused';
        if (!login.hidden) token.focus();
    });
}
