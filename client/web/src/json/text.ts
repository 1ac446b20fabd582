// A JSON file as people save it, and the places in it. proto/json/document.c does the same for the programs.

import { DetentError } from '../base/errors.js';
import { fold } from './spelling.js';

const MAX_DEPTH = 2048;
const SPACE = /[ \t\r\n]*/y;
const SPACE_OR_MARKS = /[ \t\r\n\uFEFF]*/y; // Files that were joined end to end have a mark at each join.
const TOKEN = /"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?|[\w.+-]+|[^]|/y;
const LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$/;

/** Text that cannot be read, and the place in it. */
export class TextError extends DetentError {
    constructor(
        message: string,
        readonly place: string,
    ) {
        super('invalidArgument', message);
    }
}

/** As "line:column", of the character that follows some text. */
function placeAfter(text: string): string {
    const lines = text.split(/\r\n?|\n/);
    return `${lines.length}:${Array.from(lines.at(-1)!).length + 1}`;
}

/** Takes UTF-8 or UTF-16. Text starts with ASCII, so without a byte-order mark a zero byte gives UTF-16 away. */
export function decodeText(bytes: Uint8Array): string {
    const [first, second] = bytes;
    const isBigEndian = first === 0xfe || first === 0;
    const encoding = isBigEndian ? 'utf-16be' : first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
    try {
        return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
        const [readable = ''] = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1);
        throw new TextError('is neither UTF-8 nor UTF-16 text (save the file as UTF-8)', placeAfter(readable));
    }
}

/** Goes through a text for what `JSON.parse` does not tell: where things are, and whether a key is repeated. */
class Walk {
    #token = '';
    #previous = '';
    #start = 0; // of the token

    constructor(
        readonly text: string,
        readonly visit?: (path: string, offset: number) => void,
    ) {}

    /** Returns the text of the only value. */
    run(): string {
        this.#advance(SPACE_OR_MARKS);
        if (!this.#token) throw new TextError('is empty; expected a JSON object', placeAfter(this.text));
        const start = this.#start;
        this.visit?.('', start);
        this.#value('', 0);
        const end = this.#start + this.#token.length;
        this.#advance(SPACE_OR_MARKS);
        if (this.#token) this.#refuse("there is more text after the object's closing brace");
        return this.text.slice(start, end);
    }

    #advance(space = SPACE): void {
        space.lastIndex = this.#start + this.#token.length;
        space.test(this.text);
        this.#start = TOKEN.lastIndex = space.lastIndex;
        this.#previous = this.#token;
        this.#token = TOKEN.exec(this.text)![0];
    }

    #refuse(cause: string): never {
        const offset = Math.min(this.#start, this.text.length - 1);
        throw new TextError(`invalid JSON: ${cause}`, placeAfter(this.text.slice(0, offset)));
    }

    #expected(what: string): never {
        const near = this.#token ? `'${this.#token.slice(0, 40)}'` : 'end of file';
        if (/^[/#]/.test(this.#token)) this.#refuse(`${what} expected near ${near} (JSON has no comments)`);
        const hasSpareComma = this.#previous === ',' && /^[\]}]/.test(this.#token);
        this.#refuse(`${what} expected near ${near}${hasSpareComma ? ' (remove the comma before it)' : ''}`);
    }

    #string(): string {
        let value: string;
        try {
            value = JSON.parse(this.#token) as string;
        } catch {
            this.#refuse('a string has no closing quote on its line, or has a control character or an invalid escape');
        }
        if (value.includes('\0')) this.#refuse('text cannot hold \\u0000');
        if (/\p{Surrogate}/u.test(value)) this.#refuse('invalid Unicode: half of a surrogate pair');
        return value;
    }

    /** Ends on the value's last token. */
    #value(path: string, depth: number): void {
        if (depth >= MAX_DEPTH) this.#refuse('maximum parsing depth reached');
        if (this.#token === '{' || this.#token === '[') this.#members(path, depth);
        else if (this.#token.startsWith('"')) this.#string();
        else if (!LITERAL.test(this.#token)) this.#expected('a value');
    }

    #members(path: string, depth: number): void {
        const close = this.#token === '{' ? '}' : ']';
        const keys = new Set<string>();
        this.#advance();
        for (let index = 0; this.#token !== close; index++) {
            if (index > 0 && this.#token !== ',') this.#expected(`',' or '${close}'`);
            if (index > 0) this.#advance();
            const start = this.#start;
            const member = close === ']' ? `${path}[${index}]` : `${path}${path && '.'}${this.#key(keys)}`;
            this.visit?.(member, start);
            this.#value(member, depth + 1);
            this.#advance();
        }
    }

    /** Passes the key and its colon. */
    #key(earlier: Set<string>): string {
        if (!this.#token.startsWith('"')) this.#expected('a key in double quotes');
        const key = this.#string();
        if (earlier.has(key)) this.#refuse(`duplicate object key near '${this.#token.slice(0, 40)}'`);
        earlier.add(key);
        this.#advance();
        if (this.#token !== ':') this.#expected("':'");
        this.#advance();
        return key;
    }
}

/** Throws a TextError. */
export function parseJson(text: string): unknown {
    return JSON.parse(new Walk(text).run());
}

/** Returns the "line:column" of the field at a path, or else of the nearest thing around it that the JSON has. */
export function locate(json: string, path: string): string {
    const wanted = `${fold(path)}.`;
    let found = { length: -1, offset: 0 };
    new Walk(json, (member, offset) => {
        const folded = fold(member);
        const isAround = !member || wanted.startsWith(`${folded}.`) || wanted.startsWith(`${folded}[`);
        if (isAround && folded.length > found.length) found = { length: folded.length, offset };
    }).run();
    return placeAfter(json.slice(0, found.offset));
}
