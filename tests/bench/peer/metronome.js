// Calls `beat` `rate` times a second from `start`, which is in milliseconds on performance.now()'s
// clock. The deadlines are absolute, because setInterval rounds its period and drifts.
// Like Detent, it gives up the time that it is over 250 ms behind, so the benchmark can stop it for a while.
export function startMetronome(rate, start, beat) {
    const longestBurst = Math.ceil(rate / 10); // Sockets get their turn while it catches up.
    let count = 0;
    const untilNext = () => start + (1000 * count) / rate - performance.now();
    const wake = () => {
        if (untilNext() < -250) start += (1000 * Math.floor((-untilNext() * rate) / 1000)) / rate;
        for (let burst = 0; burst < longestBurst && untilNext() <= 0; burst++) beat(count++);
        setTimeout(wake, Math.max(Math.ceil(untilNext()), 1));
    };
    wake();
}
