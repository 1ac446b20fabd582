// Numbers as people read them.

export const DEGREES = 180 / Math.PI; // in a radian
export const RPM = 30 / Math.PI; // in 1 rad/s

/** With a true minus sign, and none on zero. */
export function fixed(value: number, digits: number): string {
    const text = Math.abs(value).toFixed(digits);
    return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

export function count(number: number, one: string, many = `${one}s`): string {
    return `${number.toLocaleString('en')} ${number === 1 ? one : many}`;
}

export function milliseconds(value: number): string {
    return `${fixed(value, value < 1 ? 2 : value < 100 ? 1 : 0)} ms`;
}

export function byteRate(perSecond: number): string {
    return perSecond < 1e6 ? `${fixed(perSecond / 1e3, 1)} kB/s` : `${fixed(perSecond / 1e6, 2)} MB/s`;
}

export function gearName(gear: number): string {
    return gear < 0 ? 'R' : gear === 0 ? 'N' : String(gear);
}

/** Turns an enum's "lookAheadTorque" into "look ahead torque". */
export function words(name: string): string {
    return name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

export function tickName(tick: number): string {
    return `tick ${tick.toLocaleString('en')}`;
}

/** Makes a sentence of one of the server's messages. */
export function sentence(message: string): string {
    return message.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?]$/, '$&.');
}

export function nameOf({ id, name }: { id: number; name: string }): string {
    return name || `#${id}`;
}
