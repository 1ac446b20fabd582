// The canvas's colours. Blue is what a body does, and amber is what it was told to do.

export interface Paint {
    readonly fill: string;
    readonly line: string;
}

export const colors = {
    back: '#0d1117',
    grid: '#151b24',
    axis: '#222b38',
    earth: '#66758c22',
    label: '#8a96a8',
    actual: '#6cb4ff',
    target: '#ffb454',
    selection: '#ffffff',
    contact: '#ff5ad9',
    sensing: '#5cfff0',
    unseen: '#66758c',
    joint: '#c3a6ff',
    guide: '#c3a6ff55',
} as const;

export const paints = {
    static: { fill: '#1b222d', line: '#66758c' },
    sensor: { fill: '#4fd6e014', line: '#4fb6c0' },
    slippery: { fill: '#a5e3ff26', line: '#a5e3ff' },
    kinematic: { fill: '#382c55', line: '#b394f5' },
    dynamic: { fill: '#1c3757', line: '#5aa9ff' },
    seat: { fill: '#17453a', line: '#4fd6a0' },
    own: { fill: '#5c2743', line: '#ff8fc0' },
    occupant: { fill: '#f4f7fb', line: '#0d1117' },
    tyre: { fill: '#0a0d12', line: '#aab5c5' },
} as const satisfies Record<string, Paint>;

/** Red, blue, green, yellow, orange and teal, and then round again. */
export const teamPaints: readonly Paint[] = [
    { fill: '#a1302b', line: '#ff7b72' },
    { fill: '#2557c9', line: '#9cc2ff' },
    { fill: '#2a7a35', line: '#7ee787' },
    { fill: '#8a7514', line: '#f2dd6e' },
    { fill: '#9c4f14', line: '#ffa657' },
    { fill: '#147a7d', line: '#76e3ea' },
];

/** Undefined for no team. */
export function teamPaint(team = 0): Paint | undefined {
    return team > 0 ? teamPaints[(team - 1) % teamPaints.length] : undefined;
}

export const ASLEEP_OPACITY = 0.5;
export const FONT = '11px system-ui, sans-serif';
