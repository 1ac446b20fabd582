// What a tab remembers across reloads.

/** A browser that blocks cookies refuses storage too. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
    try {
        return use(sessionStorage);
    } catch {
        return undefined;
    }
}
