// A form that shows a message, and sends it back with one field changed.

import { element } from '../dom.js';
import { Row, type Look } from './row.js';

export interface Field<T> extends Look {
    isShown?(message: T): boolean;
    read(message: T): string;
    /** Returns the changed message, or throws an error that says why it cannot. */
    write(message: T, text: string): T;
}

export interface Subject<T> {
    /** Undefined hides the form. */
    current(): T | undefined;
    /** When this resolves, `current` has the result. */
    change(edit: (message: T) => T): Promise<void>;
}

export class Form<T> {
    readonly fieldset: HTMLFieldSetElement;
    private readonly rows: Map<Field<T>, Row>;
    private lastChange: Promise<unknown> = Promise.resolve();

    constructor(
        title: string,
        fields: Field<T>[],
        private readonly subject: Subject<T>,
    ) {
        this.rows = new Map(fields.map((field) => [field, new Row(field, (text) => this.change(field, text))]));
        const rows = [...this.rows.values()].map((row) => row.element);
        this.fieldset = element('fieldset', element('legend', title), ...rows);
    }

    refresh(): void {
        const message = this.subject.current();
        this.fieldset.hidden = !message;
        if (!message) return;
        for (const [field, row] of this.rows) {
            row.element.hidden = field.isShown?.(message) === false;
            row.show(field.read(message));
        }
    }

    /** Changes take turns, because each sends the whole message and would undo one that is still on its way. */
    private change(field: Field<T>, text: string): Promise<void> {
        const change = this.lastChange.then(() => this.subject.change((message) => field.write(message, text)));
        this.lastChange = change.catch(() => undefined);
        return change;
    }
}
