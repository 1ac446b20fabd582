// What a seat can be asked to do, whichever device asks.

import type { PropertyValue, World, WorldBody } from 'detent-client';
import { ORIGIN, type Point } from '../geometry.js';

/** A `turret` is a steered body that also turns to aim, and a `puck` is one that cannot. */
export type SeatKind = 'turret' | 'puck' | 'character' | 'topDown' | 'side';

export const BUTTONS = [0, 1, 2, 3];

export interface Intent {
    /** Where to go or steer, with y up. At full tilt it is 1 long or more. */
    readonly stick: Point;
    /** The way to face, or no way. */
    readonly aim: Point;
    /** From -1, to brake and reverse, to 1. */
    readonly pedal: number;
    /** A character's jump, or a vehicle's handbrake. */
    readonly action: boolean;
    /** A mask of the game's. */
    readonly buttons: number;
}

export const IDLE: Intent = { stick: ORIGIN, aim: ORIGIN, pedal: 0, action: false, buttons: 0 };

export function kindOf({ vehicleDefinition: vehicle, character, definition }: WorldBody): SeatKind {
    if (vehicle) return vehicle.view === 'side' ? 'side' : 'topDown';
    if (character) return 'character';
    return definition.fixedRotation ? 'puck' : 'turret';
}

export function isVehicle(kind: SeatKind): boolean {
    return kind === 'topDown' || kind === 'side';
}

export function maskOf(isHeld: (button: number) => boolean): number {
    return BUTTONS.reduce((mask, button) => mask | (Number(isHeld(button)) << button), 0);
}

/** A game describes its buttons by properties of the seat, or else of the world. */
export function buttonSetting(
    world: World | undefined,
    button: number,
    setting: 'Label' | 'Prefab' | 'Reload',
): PropertyValue | undefined {
    const name = `button${button}${setting}`;
    return world?.seat?.properties[name] ?? world?.properties[name];
}

export interface GameButton {
    readonly button: number;
    readonly label: string;
}

/** Those that the game describes. */
export function gameButtons(world: World | undefined): GameButton[] {
    return BUTTONS.flatMap((button) => {
        const shoots = buttonSetting(world, button, 'Prefab') !== undefined;
        const label = String(buttonSetting(world, button, 'Label') ?? (shoots ? 'Fire' : ''));
        return label ? [{ button, label }] : [];
    });
}
