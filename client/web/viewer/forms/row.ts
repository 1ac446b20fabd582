// One field of a form: its label, its control, and why its last edit was refused.

import { DetentError } from 'detent-client';
import { element, find, setText } from '../dom.js';
import { sentence, words } from '../format.js';
import { explain, isForProgrammer } from '../notices/wording.js';

export interface Look {
    label: string;
    unit?: string;
    /** Without these, the field is text, which may be left blank. */
    choices?: readonly string[];
}

let rowCount = 0;

function controlFor(choices: readonly string[] | undefined): HTMLInputElement | HTMLSelectElement {
    if (choices) return element('select', ...choices.map((choice) => new Option(words(choice), choice)));
    // A browser's own field for numbers drops the characters that it does not like, and so changes the number.
    return Object.assign(element('input'), { placeholder: 'not set', autocomplete: 'off', spellcheck: false });
}

/** The field's path is left out, since the message is shown beside the field. */
function reasonOf(error: Error): string {
    if (error instanceof DetentError && !isForProgrammer()) return explain(error);
    return sentence(error instanceof DetentError ? error.message.replace(`${error.path}: `, '') : error.message);
}

export class Row {
    readonly element: HTMLElement;
    private readonly control: HTMLInputElement | HTMLSelectElement;
    private readonly refusal = Object.assign(element('p'), { id: `refusal-${++rowCount}`, role: 'alert' });
    /** The control shows the user's text, and not the server's value, in every state but the first. */
    private state: 'settled' | 'typed' | 'sent' | 'refused' = 'settled';
    private edits = 0;
    private value = '';

    constructor(
        { label, unit = '', choices }: Look,
        private readonly apply: (text: string) => Promise<void>,
    ) {
        this.control = controlFor(choices);
        this.control.setAttribute('aria-describedby', this.refusal.id);
        const name = element('span', `${label} `, element('small', unit));
        this.element = element('div', element('label', name, this.control), this.refusal);
        this.element.addEventListener('input', () => {
            this.enter('typed');
            if (choices) void this.send();
        });
        this.element.addEventListener('focusout', () => {
            if (document.activeElement !== this.control) void this.send(); // It stays active in a window that is left.
        });
        this.element.addEventListener('keydown', (event) => {
            if (event.isComposing) return;
            if (event.key === 'Enter') void this.send();
            if (event.key === 'Escape') this.escape(event);
        });
    }

    show(value: string): void {
        const { control } = this;
        this.value = value;
        if (this.state !== 'settled' || control.value === value) return;
        control.value = value;
        // What is typed next must replace this, and not be added to it.
        if (control === document.activeElement && control instanceof HTMLInputElement) control.select();
    }

    private enter(state: Row['state'], reason = ''): void {
        this.state = state;
        this.edits++;
        this.control.ariaInvalid = String(state === 'refused');
        setText(this.refusal, reason);
    }

    private async send(): Promise<void> {
        if (this.state !== 'typed') return;
        this.enter('sent');
        const edit = this.edits;
        try {
            await this.apply(this.control.value.trim());
            if (edit === this.edits) this.enter('settled');
        } catch (error) {
            if (edit === this.edits) this.enter('refused', reasonOf(error as Error));
        }
    }

    /** Abandons the edit, or if there is none, gives the keys back to the world. */
    private escape(event: Event): void {
        event.stopPropagation();
        if (this.state === 'typed' || this.state === 'refused') this.enter('settled');
        else find('canvas', HTMLElement).focus();
        this.show(this.value);
    }
}
