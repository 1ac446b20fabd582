// Detent's behaviour `shoot`. In each room, only the first bot of each team decodes its patches. Between
// them, these scouts know where every fighter is, so each bot can work out which enemies it is sent.

import { Sight } from './sight.js';
import { RADII, shooterInputFor } from './workload.js';

const TEAMS = 2; // The scene's seats alternate between them.
const LEEWAY = 2.5; // m: more than sight's margins add up to, for a fighter

function distanceSquared(from, to) {
    return (to.x - from.x) ** 2 + (to.y - from.y) ** 2;
}

// Whether the two are on either side of a wall and far from its ends. It owes nothing to sight.js.
function divides(wall, first, second) {
    const [along, across, length] = wall.width > wall.height ? ['x', 'y', wall.width] : ['y', 'x', wall.height];
    const isBeside = (body) => Math.abs(body[along] - wall[along]) < length / 2 - LEEWAY;
    return isBeside(first) && isBeside(second) && (first[across] - wall[across]) * (second[across] - wall[across]) < 0;
}

export class Shooters {
    #matches = new Map(); // by room id
    #fault = null;
    #witnessed = { bullet: false, enemy: false, hiddenEnemy: false };

    add(room) {
        if (!this.#matches.has(room.roomId)) this.#matches.set(room.roomId, { scouts: [], fighters: new Map() });
        const match = this.#matches.get(room.roomId);
        if (match.scouts.length === TEAMS) return false;
        match.scouts.push(room);
        room.onStateChange((state) => this.#survey(match, state, state.seats.get(room.sessionId)));
        return true;
    }

    inputFor(room, heading, turn) {
        const { scouts, fighters, sight } = this.#matches.get(room.roomId);
        const own = fighters.get(scouts[0].state.seats.get(room.sessionId));
        let nearest;
        for (const enemy of own ? fighters.values() : []) {
            if (enemy.team === own.team || enemy.health === 0) continue;
            if (nearest && distanceSquared(own, enemy) >= distanceSquared(own, nearest)) continue;
            if (sight.sees(own, enemy, RADII.fighter, true)) nearest = enemy;
        }
        return shooterInputFor(heading, nearest ? Math.atan2(nearest.y - own.y, nearest.x - own.x) : heading, turn);
    }

    findFault() {
        const missed = Object.keys(this.#witnessed).find((what) => !this.#witnessed[what]);
        return this.#fault ?? (missed && `There was no ${missed}.`);
    }

    #survey(match, state, seat) {
        match.sight ??= new Sight(state.walls);
        const own = state.fighters.get(seat);
        state.fighters.forEach((fighter, key) => {
            const { x, y, velocityX, velocityY, team, health } = fighter;
            if (team === own.team) {
                if (health === undefined) this.#fault ??= "A teammate's health is missing.";
                match.fighters.set(key, { x, y, velocityX, velocityY, team, health });
                return;
            }
            this.#witnessed.enemy = true;
            if (health !== undefined) this.#fault ??= "An enemy's health shows.";
            if (state.walls.some((wall) => wall.opaque && divides(wall, own, fighter)))
                this.#fault ??= 'An enemy shows through cover.';
        });
        match.fighters.forEach(({ health }, key) => {
            if (health > 0 && !state.fighters.has(key)) this.#witnessed.hiddenEnemy = true;
        });
        if (state.bullets?.size > 0) this.#witnessed.bullet = true;
    }
}
