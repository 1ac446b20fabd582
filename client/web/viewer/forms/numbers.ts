// Numbers as people type them, in the browser's locale or in the programmer's way.

const DECIMAL_MARK = (0.5).toLocaleString(navigator.language).includes(',') ? ',' : '.';
const MINUSES = /[\u2010-\u2015\u2212]/g; // hyphens, dashes and the true sign
const WIDE_OR_SPACE = /[\uFF01-\uFF5E\s]/g; // To normalise the rest would make 102 of 10².
const PARTS = /^([-+]?)([\d.,' ]+)(e[-+]?\d+)?$/i;
const GROUPED = /^[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*$/;

export function writeNumber(value: number): string {
    return String(Number(value.toPrecision(6))).replace('.', DECIMAL_MARK);
}

/** Gives digits a decimal point and no groups. A last point or comma is the decimal mark, unless it is repeated. */
function plainDigits(digits: string): string {
    const [, whole = digits, fraction = ''] = /^([^.]*)\.(\d*)$/.exec(digits) ?? /^([^,]*),(\d*)$/.exec(digits) ?? [];
    return `${GROUPED.test(whole) ? whole.replace(/\D/g, '') : whole}.${fraction}`;
}

/** Throws an error that says what to type, if the text is no number or could be either of two. */
export function readNumber(text: string): number {
    const narrow = text.replace(WIDE_OR_SPACE, (character) => character.normalize('NFKC'));
    const typed = narrow.replace(MINUSES, '-').replaceAll('’', "'").trim();
    const [, sign = '', digits = '', exponent = ''] = PARTS.exec(typed) ?? [];
    if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) && !digits.includes(DECIMAL_MARK)) {
        const markedWith = (mark: string) => writeNumber(Number(typed.replace(/[.,]/, mark)));
        throw new Error(`type ${markedWith('')} or ${markedWith('.')}, whichever you mean`);
    }
    const value = Number(sign + plainDigits(digits) + exponent);
    if (!Number.isFinite(value)) throw new Error(`type a number, such as ${writeNumber(-0.5)}`);
    return value;
}
