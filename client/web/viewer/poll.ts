// Asking the server again and again for what it does not send by itself.

/**
 * Runs `ask` for ever, with one request out at a time, and none while the page is hidden. A failure is dropped:
 * the body or the connection has gone, which the user hears of in other ways.
 */
export function poll(period: number, ask: () => Promise<void>): void {
    const again = () => setTimeout(poll, period, period, ask);
    if (document.hidden) again();
    else ask().then(again, again);
}
