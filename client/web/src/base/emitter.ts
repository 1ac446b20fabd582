/** Typed events. `Events` maps each name to its listeners' arguments. */
export class Emitter<Events extends Record<keyof Events, unknown[]>> {
    // A list is replaced and never changed, so that a listener can add or remove others.
    readonly #listeners = new Map<keyof Events, readonly unknown[]>();

    /** Returns a function that removes the listener. */
    on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): () => void {
        this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
        return () => {
            this.off(name, listener);
        };
    }

    off<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): void {
        this.#listeners.set(name, this.#listeners.get(name)?.filter((other) => other !== listener) ?? []);
    }

    protected emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
        for (const listener of this.#listeners.get(name) ?? []) {
            try {
                (listener as (...values: unknown[]) => void)(...values);
            } catch (error) {
                // It is reported as uncaught, but not from here, where it would leave a message half handled.
                queueMicrotask(() => {
                    throw error;
                });
            }
        }
    }
}
