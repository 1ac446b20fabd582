// Says for a few seconds what went wrong, or what has happened.

import { element, find } from '../dom.js';
import { explain } from '../notices/wording.js';

const LIFETIME = 7000; // ms
const MOST = 3;

/** One that is `lasting` stays until `clearLasting`, for a user who was away. */
export function toast(text: string, kind: 'trouble' | 'news' | 'lasting' = 'trouble'): void {
    const list = find('toasts', HTMLElement);
    if (list.lastElementChild?.textContent === text) return;
    if (list.children.length === MOST) list.firstElementChild?.remove();
    const item = list.appendChild(element('li', text));
    item.className = kind;
    if (kind === 'lasting') return;
    setTimeout(() => {
        item.remove();
    }, LIFETIME);
}

export function clearLasting(): void {
    for (const item of find('toasts', HTMLElement).querySelectorAll('.lasting')) item.remove();
}

/** Lets what the user asked for run on, and tells them if it fails. */
export function attempt(work: unknown): void {
    Promise.resolve(work).catch((error: unknown) => {
        toast(explain(error));
    });
}
