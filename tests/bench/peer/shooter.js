// The rules of server/scenes/shooter.lua, in an arena. A beam meets the others where they are now.

import RAPIER from '@dimforge/rapier2d-compat';
import { Arena, collisionGroups, describeCollider } from './arena.js';
import { BEAM, FIRE, TICK_RATE } from './workload.js';

const HEALTH = 100;
const RANGE = 60; // m
const RESPAWN = 2 * TICK_RATE;
const BULLET = { damage: 25, reload: 8 };
const RAY = { damage: 50, reload: 60 };
const ALIVE = collisionGroups();
const GHOST = collisionGroups({ category: 4, mask: 8 });
const SOLID = collisionGroups({ mask: 1 });

export class Shooter extends Arena {
    fighters = new Map(); // by collider, as are the bullets
    bullets = new Map();
    sparks = new Set();
    score = [0, 0];
    #events = new RAPIER.EventQueue(true);
    #tick = 0;
    #prefabs;
    #bulletCollider;
    #totals;

    constructor(scene, totals) {
        super(scene);
        this.#prefabs = scene.prefabs;
        this.#bulletCollider = describeCollider(scene.prefabs.bullet.shapes[0]);
        this.#bulletCollider.setActiveEvents(RAPIER.ActiveEvents.COLLISION_EVENTS);
        this.#totals = totals;
        for (const player of this.players) {
            const { team } = player.description;
            Object.assign(player, { team, health: HEALTH, kills: 0, pressed: 0, readyAt: 0, respawnAt: 0 });
            this.fighters.set(player.body.collider(0).handle, player);
        }
    }

    receive(fighter, input) {
        fighter.pressed |= input[3] & ~fighter.input?.[3];
        super.receive(fighter, input);
    }

    step() {
        this.#tick++;
        this.#removeEnded();
        for (const fighter of this.players) this.#act(fighter);
        super.step(this.#events);
        this.#events.drainCollisionEvents((first, second, started) => {
            if (!started) return;
            this.#strike(first, second);
            this.#strike(second, first);
        });
    }

    free() {
        this.#events.free();
        super.free();
    }

    // As in Detent, a body goes just before the next step, so a patch can show a bullet where it struck.
    #removeEnded() {
        for (const [handle, bullet] of this.bullets) {
            bullet.removed = bullet.endsAt <= this.#tick;
            if (!bullet.removed) continue;
            this.world.removeRigidBody(bullet.body);
            this.bullets.delete(handle);
        }
        for (const spark of this.sparks) {
            spark.removed = spark.endsAt <= this.#tick;
            if (spark.removed) this.sparks.delete(spark);
        }
    }

    #act(fighter) {
        if (fighter.health === 0) {
            if (this.#tick >= fighter.respawnAt) this.#respawn(fighter);
        } else if (this.#tick >= fighter.readyAt) {
            if (fighter.pressed & FIRE) this.#fireBullet(fighter);
            else if (fighter.pressed & BEAM) this.#fireBeam(fighter);
        }
        fighter.pressed = 0;
    }

    #fireBullet(shooter) {
        const { position: muzzle, velocity: launch, lifetime } = this.#prefabs.bullet;
        const from = shooter.body.translation();
        const angle = shooter.body.rotation();
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const carried = shooter.body.linvel();
        const body = this.world.createRigidBody(
            RAPIER.RigidBodyDesc.dynamic()
                .setTranslation(from.x + muzzle.x * cos, from.y + muzzle.x * sin)
                .setLinvel(carried.x + launch.x * cos, carried.y + launch.x * sin)
                .setCcdEnabled(true),
        );
        const { handle } = this.world.createCollider(this.#bulletCollider, body);
        this.bullets.set(handle, { body, shooter, endsAt: this.#tick + lifetime, removed: false });
        shooter.readyAt = this.#tick + BULLET.reload;
        this.#totals.spawns++;
    }

    #fireBeam(shooter) {
        shooter.readyAt = this.#tick + RAY.reload;
        const angle = shooter.body.rotation();
        const ray = new RAPIER.Ray(shooter.body.translation(), { x: Math.cos(angle), y: Math.sin(angle) });
        const hit = this.world.castRayAndGetNormal(ray, RANGE, true, undefined, SOLID, undefined, shooter.body);
        if (!hit) return;
        const { x, y } = ray.pointAt(hit.timeOfImpact);
        const justShort = { x: x + 0.1 * hit.normal.x, y: y + 0.1 * hit.normal.y };
        this.sparks.add({ position: justShort, shooter, endsAt: this.#tick + this.#prefabs.spark.lifetime });
        this.#totals.spawns++;
        this.#hurt(this.fighters.get(hit.collider.handle), RAY.damage, shooter);
    }

    #strike(bulletHandle, otherHandle) {
        const bullet = this.bullets.get(bulletHandle);
        const fighter = this.fighters.get(otherHandle);
        if (!bullet || fighter === bullet.shooter) return;
        bullet.endsAt = this.#tick;
        this.#hurt(fighter, BULLET.damage, bullet.shooter);
    }

    #hurt(fighter, damage, attacker) {
        if (!fighter || fighter.health === 0 || fighter.team === attacker.team) return;
        fighter.health = Math.max(fighter.health - damage, 0);
        this.#totals.hits++;
        if (fighter.health > 0) return;
        this.#totals.deaths++;
        this.score[attacker.team - 1]++;
        attacker.kills++;
        fighter.body.collider(0).setCollisionGroups(GHOST);
        fighter.respawnAt = this.#tick + RESPAWN;
    }

    #respawn(fighter) {
        fighter.body.setTranslation(fighter.description.position, true);
        fighter.body.setLinvel({ x: 0, y: 0 }, true);
        fighter.body.collider(0).setCollisionGroups(ALIVE);
        fighter.health = HEALTH;
    }
}
