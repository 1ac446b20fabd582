// The dialog that gives the link for players. It never holds the user's own token, which may be a backend's.

import { playAddress } from '../address.js';
import { find, setText } from '../dom.js';
import type { Session } from '../session.js';

async function copy(field: HTMLInputElement): Promise<boolean> {
    field.select();
    try {
        await navigator.clipboard.writeText(field.value);
        return true;
    } catch {
        return document.execCommand('copy'); // A page from plain HTTP has only this.
    }
}

/** Returns a function that brings its button up to date. */
export function setUpPlayLink(session: Session): () => void {
    const share = find('share', HTMLButtonElement);
    const field = find('link', HTMLInputElement);
    const outcome = find('link-outcome', HTMLElement);
    share.addEventListener('click', () => {
        field.value = playAddress(session.world?.name ?? '');
        find('link-token', HTMLElement).hidden = !session.hasToken;
        setText(outcome, '');
        find('sharing', HTMLDialogElement).showModal();
        field.select();
    });
    find('copy-link', HTMLElement).addEventListener('click', () => {
        void copy(field).then((isCopied) => {
            setText(outcome, isCopied ? 'Copied.' : 'Copy it from the field.');
        });
    });
    return () => {
        share.hidden = !session.isChangeable;
        share.disabled = !session.isLive || !session.listing?.seats;
    };
}
