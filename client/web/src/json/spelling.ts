// How the schema's names are written in JSON, and how near a typed name comes to one.

import type { DescEnumValue } from '@bufbuild/protobuf';

/** `ERROR_CODE_UNKNOWN_BODY` is `unknownBody`. */
export function shortName(value: DescEnumValue): string {
    return value.localName.toLowerCase().replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Drops letter case, underscores and hyphens. */
export function fold(name: string): string {
    return name.toLowerCase().replace(/[_-]/g, '');
}

function editDistance(from: string, to: string): number {
    let row = Array.from({ length: to.length + 1 }, (_, i) => i);
    for (let i = 0; i < from.length; i++) {
        const next = [i + 1];
        for (let j = 0; j < to.length; j++)
            next.push(Math.min(row[j]! + (from[i] === to[j] ? 0 : 1), row[j + 1]! + 1, next[j]! + 1));
        row = next;
    }
    return row[to.length]!;
}

/** The name that `typed` is most likely a slip for, if any is near. */
export function guess(typed: string, names: string[]): string | undefined {
    let best: string | undefined;
    let least = typed.length > 4 ? 3 : 2;
    for (const name of names) {
        const distance = editDistance(fold(typed), fold(name));
        if (distance < least) [best, least] = [name, distance];
    }
    return best;
}
