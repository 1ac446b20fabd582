// What a character is doing, in a word.

import type { World, WorldBody } from 'detent-client';
import { between, length, ORIGIN } from '../geometry.js';

const STILL = 0.2; // m/s

export function gaitOf({ character, velocity, definition }: WorldBody, world: World): string {
    if (character?.grounded) {
        const ground = world.body(character.ground)?.velocity ?? ORIGIN;
        return length(between(ground, velocity)) < STILL ? 'standing' : 'walking';
    }
    const downwards = (velocity.x * world.gravity.x + velocity.y * world.gravity.y) * (definition.gravityScale ?? 1);
    return downwards < 0 ? 'rising' : 'falling';
}
