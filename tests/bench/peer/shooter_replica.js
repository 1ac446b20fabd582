// The shooter's state, whose fighters, bullets and sparks reach a client through its StateView.
// Colyseus can share a view within a team, but a client has only one, and sight is from each seat.

import { schema, StateView, t } from '@colyseus/schema';
import { Replica } from './replica.js';
import { Sight } from './sight.js';
import { RADII } from './workload.js';

const TEAM = 1; // the tag of fields that enemies do not get

// `pose` is a plain copy for the tests of sight, since a schema's getters are slow.
function track(shown, team, radius, moves = true) {
    return { shown, team, radius, moves, ghost: false, pose: { x: 0, y: 0, velocityX: 0, velocityY: 0 } };
}

function place({ pose, shown }, position, velocity) {
    shown.x = pose.x = position.x;
    shown.y = pose.y = position.y;
    shown.velocityX = pose.velocityX = velocity.x;
    shown.velocityY = pose.velocityY = velocity.y;
}

export class ShooterReplica extends Replica {
    #game;
    #Shot;
    #sight;
    #fighters;
    #shots = new Map(); // by the game's bullet or spark
    #viewers = [];
    #serial = 0;

    static defineTypes(field) {
        const { Wall, Body, State } = super.defineTypes(field);
        const Fighter = Body.extend({ team: t.uint8(), kills: t.uint16(), health: t.uint8().view(TEAM) }, 'Fighter');
        const Shot = schema(
            { x: field(21), y: field(21), velocityX: field(48), velocityY: field(48), team: t.uint8() },
            'Shot',
        );
        const fields = {
            red: t.uint16(),
            blue: t.uint16(),
            seats: t.map('string'), // from a session's id to its fighter's key
            fighters: t.map(Fighter).view(),
            bullets: t.map(Shot).view(),
            sparks: t.map(Shot).view(),
        };
        return { Wall, Body, Fighter, Shot, State: State.extend(fields, 'ShooterState') };
    }

    constructor(game, types) {
        super(game, types);
        this.#game = game;
        this.#Shot = types.Shot;
        this.#sight = new Sight(game.walls);
        this.#fighters = game.players.map(({ team }) => track(new types.Fighter({ team }), team, RADII.fighter));
        this.#fighters.forEach(({ shown }, seat) => this.state.fighters.set(String(seat), shown));
        this.#copyFighters();
    }

    admit(client, seat) {
        super.admit();
        const own = this.#fighters[seat];
        client.view = new StateView();
        for (const { shown, team } of this.#fighters) if (team === own.team) client.view.add(shown, TEAM);
        this.state.seats.set(client.sessionId, String(seat));
        this.#viewers.push({ view: client.view, own });
    }

    update() {
        const counts = super.update();
        [this.state.red, this.state.blue] = this.#game.score;
        this.#copyFighters();
        this.#copyShots();
        for (const viewer of this.#viewers) {
            for (const fighter of this.#fighters) this.#reveal(viewer, fighter, counts);
            for (const shot of this.#shots.values()) this.#reveal(viewer, shot, counts);
        }
        return counts;
    }

    #copyFighters() {
        this.#game.players.forEach(({ body, health, kills }, seat) => {
            const fighter = this.#fighters[seat];
            place(fighter, body.translation(), body.linvel());
            fighter.shown.angle = body.rotation();
            fighter.shown.angularVelocity = body.angvel();
            fighter.shown.health = health;
            fighter.shown.kills = kills;
            fighter.ghost = health === 0;
        });
    }

    #copyShots() {
        for (const [source, { collection, key }] of this.#shots) {
            if (!source.removed) continue;
            collection.delete(key);
            this.#shots.delete(source);
        }
        for (const bullet of this.#game.bullets.values()) {
            const shot = this.#shots.get(bullet) ?? this.#add(bullet, this.state.bullets, RADII.bullet, true);
            place(shot, bullet.body.translation(), bullet.body.linvel());
        }
        for (const spark of this.#game.sparks) {
            if (this.#shots.has(spark)) continue;
            place(this.#add(spark, this.state.sparks, RADII.spark, false), spark.position, { x: 0, y: 0 });
        }
    }

    #add(source, collection, radius, moves) {
        const { team } = source.shooter;
        const shot = track(new this.#Shot({ team }), team, radius, moves);
        shot.collection = collection;
        shot.key = (this.#serial++).toString(36);
        collection.set(shot.key, shot.shown);
        this.#shots.set(source, shot);
        return shot;
    }

    #reveal({ view, own }, { shown, team, radius, moves, ghost, pose }, counts) {
        const wasSeen = view.has(shown);
        const seen = team === own.team || (!ghost && this.#sight.sees(own.pose, pose, radius, wasSeen));
        if (seen && !wasSeen) view.add(shown);
        if (!seen && wasSeen) view.remove(shown);
        if (seen) counts.seen++;
        if (seen && moves) counts.moving++;
    }
}
