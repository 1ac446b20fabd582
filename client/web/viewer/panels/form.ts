// A form that shows a message, and sends it back with one field changed.

import { element } from '../dom.js';
import { words } from '../format.js';
import { attempt } from './toasts.js';

export interface Field<T> {
    label: string;
    unit?: string;
    /** Without these, the field is a number, which may be left blank. */
    choices?: readonly string[];
    isShown?(message: T): boolean;
    read(message: T): string;
    /** Returns the changed message. */
    write(message: T, text: string): T;
}

export interface Subject<T> {
    /** Undefined hides the form. */
    current(): T | undefined;
    submit(message: T): Promise<void>;
}

type Control = HTMLInputElement | HTMLSelectElement;

function controlFor(choices: readonly string[] | undefined): Control {
    if (choices) return element('select', ...choices.map((choice) => new Option(words(choice), choice)));
    return Object.assign(element('input'), { type: 'number', step: 'any', placeholder: 'not set' });
}

export class Form<T> {
    readonly fieldset: HTMLFieldSetElement;
    private readonly rows: { field: Field<T>; control: Control; label: HTMLElement }[];

    constructor(
        title: string,
        fields: Field<T>[],
        private readonly subject: Subject<T>,
    ) {
        this.rows = fields.map((field) => {
            const control = controlFor(field.choices);
            const name = element('span', `${field.label} `, element('small', field.unit ?? ''));
            control.addEventListener('change', () => {
                attempt(this.submit(field, control));
            });
            return { field, control, label: element('label', name, control) };
        });
        this.fieldset = element('fieldset', element('legend', title), ...this.rows.map(({ label }) => label));
    }

    refresh(): void {
        const message = this.subject.current();
        this.fieldset.hidden = !message;
        if (!message) return;
        for (const { field, control, label } of this.rows) {
            label.hidden = field.isShown?.(message) === false;
            if (control !== document.activeElement) control.value = field.read(message);
        }
    }

    private async submit(field: Field<T>, control: Control): Promise<void> {
        const message = this.subject.current();
        try {
            if (control.validity.badInput) throw new Error(`${field.label} must be a number.`);
            if (message) await this.subject.submit(field.write(message, control.value));
        } finally {
            // It shows the server's value again, and the keys go back to the world.
            if (control === document.activeElement) control.blur();
        }
    }
}
