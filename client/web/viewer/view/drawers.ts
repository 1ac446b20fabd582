// On a small screen the list of worlds and the tools slide over the world, one at a time.

import { find } from '../dom.js';
import type { Session } from '../session.js';

/** The width is also in layout.css. */
const small = matchMedia('(width < 1000px)');

export function setUpDrawers(session: Session): void {
    const handles = { worlds: find('show-worlds', HTMLElement), tools: find('show-tools', HTMLElement) };
    const open = (drawer = '') => {
        document.body.dataset.drawer = drawer;
        for (const [name, handle] of Object.entries(handles)) handle.ariaExpanded = String(name === drawer);
    };
    for (const [name, handle] of Object.entries(handles))
        handle.addEventListener('click', () => open(document.body.dataset.drawer === name ? '' : name));
    find('scrim', HTMLElement).addEventListener('click', () => open());
    addEventListener('keydown', ({ key }) => {
        if (key === 'Escape') open();
    });
    session.on('entered', () => {
        open();
        if (small.matches && session.seat) session.selected = 0; // The inspector would cover the game.
    });
}
