// Says for a few seconds what went wrong, or what has happened.

import { element, find } from '../dom.js';

const LIFETIME = 7000; // ms
const MOST = 3;

export function toast(text: string, kind: 'trouble' | 'news' = 'trouble'): void {
    const list = find('toasts', HTMLElement);
    if (list.lastElementChild?.textContent === text) return;
    if (list.children.length === MOST) list.firstElementChild?.remove();
    const item = list.appendChild(element('li', text));
    item.className = kind;
    setTimeout(() => {
        item.remove();
    }, LIFETIME);
}

/** Lets what the user asked for run on, and tells them if it fails. */
export function attempt(work: unknown): void {
    Promise.resolve(work).catch((error: unknown) => {
        toast(error instanceof Error ? error.message : String(error));
    });
}
