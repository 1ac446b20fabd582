// A list whose choices are actions. Its first option is its title.

import { find } from '../dom.js';

/** On a closed list, a browser takes each arrow key or letter for a choice. Here they only browse, and Enter acts. */
export function setUpMenu(menu: HTMLSelectElement, act: (choice: string) => void): void {
    let isBrowsing = false;
    const choose = () => {
        if (menu.value) act(menu.value);
        menu.value = '';
    };
    // It lasts only while the key is handled, since a key may also open the list, where a choice is a choice.
    for (const type of ['keydown', 'keypress'])
        menu.addEventListener(type, () => {
            isBrowsing = true;
            setTimeout(() => (isBrowsing = false));
        });
    menu.addEventListener('keydown', (event) => {
        if (!menu.value || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        event.stopPropagation();
        if (event.key === 'Enter') choose();
        else menu.value = '';
    });
    menu.addEventListener('change', () => {
        if (isBrowsing) return;
        choose();
        find('canvas', HTMLElement).focus();
    });
    menu.addEventListener('blur', () => (menu.value = ''));
}
