// A list whose choices are actions. Its first option is its title.

import { find } from '../dom.js';

/** On a closed list, a browser takes each arrow key or letter for a choice. Here they only browse, and Enter acts. */
export function setUpMenu(menu: HTMLSelectElement, act: (choice: string) => void): void {
    let isBrowsing = false;
    const choose = () => {
        if (menu.value) act(menu.value);
        menu.value = '';
    };
    menu.addEventListener('keydown', (event) => {
        isBrowsing = true;
        if (!menu.value || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        event.stopPropagation();
        if (event.key === 'Enter') choose();
        else menu.value = '';
    });
    for (const type of ['keyup', 'pointerdown']) menu.addEventListener(type, () => (isBrowsing = false));
    menu.addEventListener('change', () => {
        if (isBrowsing) return;
        choose();
        find('canvas', HTMLElement).focus();
    });
    menu.addEventListener('blur', () => {
        isBrowsing = false;
        menu.value = '';
    });
}
