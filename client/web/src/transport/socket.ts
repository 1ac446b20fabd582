/** What the client uses of a WebSocket. The browser's has it, and so has that of the `ws` package. */
export interface Socket {
    binaryType: string;
    send(data: Uint8Array): void;
    close(code?: number): void;
    /** Closes without waiting for the other end. */
    terminate?(): void;
    addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
    addEventListener(type: 'open' | 'close' | 'error', listener: (event: object) => void): void;
}

export async function createSocket(url: string): Promise<Socket> {
    if (typeof WebSocket === 'function') return new WebSocket(url);
    const ws = await import('ws');
    // As in a browser, code that awaits one message then runs before the next is handled.
    return new ws.WebSocket(url, { allowSynchronousEvents: false, perMessageDeflate: false });
}

/** Completes `HOST:PORT`, or a page's address, to the URL of the server's WebSocket. */
export function socketUrl(address: string | URL): string {
    const text = String(address);
    const url = new URL(text.includes('://') ? text.replace(/^http/i, 'ws') : `ws://${text}`);
    if (url.protocol !== 'ws:' && url.protocol !== 'wss:') throw new TypeError(`${text} is not a WebSocket's address`);
    if (url.pathname === '/') url.pathname = '/ws';
    url.hash = '';
    return url.href;
}
