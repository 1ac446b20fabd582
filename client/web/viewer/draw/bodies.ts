// Bodies' shapes. A large world spends its frame here, so shapes that look alike share a path, and nothing is
// allocated for a body.

import type { Pose, WorldBody } from 'detent-client';
import { along, direction, toWorld } from '../geometry.js';
import { outlineOf, type Disc } from './outline.js';
import { ASLEEP_OPACITY, colors, paints, teamPaints, type Paint } from './palette.js';
import type { Pen } from './pen.js';

const SPECK = 3; // px of reach, below which a body is drawn as a dot of this size
const SPOKE = 5; // px of radius, below which a circle has no spoke
const LINE = 1.25; // px
const CROWD = 500; // bodies, beyond which lines are one pixel of the screen's: those cost far less to draw
const SHAPES_IN_A_PATH = 32; // Longer paths take longer to fill than they save.
const ONE_WAY_DASHES = [4, 4]; // px
const CHEVRON = 6; // px, of each stroke
const OCCUPANT = 7; // px of radius, at most
const TURN = 2 * Math.PI;

/** Collects shapes in the screen's coordinates, and paints them when the next would look different. */
class Batch {
    private paint: Paint = paints.static;
    private opacity = 1;
    private filled = true;
    private dashed = false;
    private count = 0;

    constructor(private readonly pen: Pen) {
        pen.context.beginPath();
    }

    use(paint: Paint, opacity: number, filled: boolean, dashed = false): void {
        const alike =
            paint === this.paint && opacity === this.opacity && filled === this.filled && dashed === this.dashed;
        if (!alike || this.count === SHAPES_IN_A_PATH) this.flush();
        this.paint = paint;
        this.opacity = opacity;
        this.filled = filled;
        this.dashed = dashed;
        this.count++;
    }

    add(pose: Pose, discs: Disc[], closed: boolean, spoke: boolean): void {
        const { context, camera } = this.pen;
        const { scale, center } = camera;
        const cos = Math.cos(pose.angle) * scale;
        const sin = Math.sin(pose.angle) * scale;
        const originX = camera.width / 2 + (pose.x - center.x) * scale;
        const originY = camera.height / 2 - (pose.y - center.y) * scale;
        // closePath takes time in proportion to the whole path, so a shape is closed with a line.
        const points = closed && discs.length > 1 ? discs.length + 1 : discs.length;
        for (let i = 0; i < points; i++) {
            const disc = discs[i % discs.length]!;
            const x = originX + cos * disc.x - sin * disc.y;
            const y = originY - sin * disc.x - cos * disc.y;
            if (disc.start !== undefined) {
                const start = -pose.angle - disc.start;
                const radius = disc.radius * scale;
                if (i === 0) context.moveTo(x + radius * Math.cos(start), y + radius * Math.sin(start));
                context.arc(x, y, radius, start, i < discs.length ? start - Math.PI : start, true);
            } else if (disc.radius > 0) this.addCircle(x, y, disc.radius * scale, -pose.angle, spoke);
            else if (i === 0) context.moveTo(x, y);
            else context.lineTo(x, y);
        }
    }

    addCircle(x: number, y: number, radius: number, angle: number, spoke: boolean): void {
        const start = spoke && radius >= SPOKE ? 0 : radius;
        this.pen.context.moveTo(x + start * Math.cos(angle), y + start * Math.sin(angle));
        this.pen.context.arc(x, y, radius, angle, angle - TURN, true);
    }

    flush(): void {
        if (this.count === 0) return;
        const { context } = this.pen;
        context.globalAlpha = this.opacity;
        context.fillStyle = this.paint.fill;
        context.strokeStyle = this.paint.line;
        if (this.filled) context.fill();
        if (this.dashed) context.setLineDash(ONE_WAY_DASHES);
        context.stroke();
        if (this.dashed) context.setLineDash([]);
        context.beginPath();
        context.globalAlpha = 1;
        this.count = 0;
    }
}

const everyPaint: Paint[] = [...Object.values(paints), ...teamPaints];
const solids = new Map<Paint, Paint>(everyPaint.map((paint) => [paint, { ...paint, fill: paint.line }]));
/** The user's own seat keeps its team's colour inside. */
const ownPaints = new Map<Paint, Paint>(teamPaints.map((paint) => [paint, { ...paint, line: colors.selection }]));

function drawEarth(pen: Pen, pose: Pose, earth: Path2D): void {
    pen.within(pose, (context) => {
        context.fillStyle = colors.earth;
        context.fill(earth, 'evenodd');
    });
}

export function drawBodies(pen: Pen, bodies: WorldBody[], seat: WorldBody | undefined): void {
    const batch = new Batch(pen);
    const speck = SPECK * pen.pixel;
    pen.context.lineWidth = bodies.length > CROWD ? 1 / devicePixelRatio : LINE;
    for (const body of bodies) {
        const outline = outlineOf(body);
        const paint = body === seat ? (ownPaints.get(outline.paint) ?? paints.own) : outline.paint;
        const opacity = body.asleep && body.definition.type !== 'static' ? ASLEEP_OPACITY : 1;
        if (outline.reach < speck) {
            const { x, y } = pen.camera.toScreen(body.pose);
            batch.use(solids.get(paint) ?? paint, opacity, true);
            batch.addCircle(x, y, SPECK - 1, 0, false);
            continue;
        }
        for (const part of outline.parts) {
            if (part.earth) drawEarth(pen, body.pose, part.earth);
            const own = part.paint ?? paint;
            batch.use(part.opaque ? (solids.get(own) ?? own) : own, opacity, part.filled, part.oneWay);
            batch.add(body.pose, part.discs, part.closed, outline.turns);
        }
    }
    batch.flush();
}

/** A chevron on each one-way shape points the way that bodies pass through. */
export function drawOneWays(pen: Pen, body: WorldBody): void {
    const { oneWays, paint, reach } = outlineOf(body);
    const size = CHEVRON * pen.pixel;
    if (reach < 2 * size) return;
    const up = body.pose.angle + Math.PI / 2;
    for (const middle of oneWays) {
        const tip = along(toWorld(body.pose, middle), direction(up), size / 3);
        const barb = (angle: number) => along(tip, direction(up + angle), -size);
        pen.line([barb(Math.PI / 4), tip, barb(-Math.PI / 4)], { color: paint.line });
    }
}

export function drawOutline(pen: Pen, body: WorldBody, color: string, dashed = false, pose = body.pose): void {
    const batch = new Batch(pen);
    pen.context.lineWidth = dashed ? LINE : 2;
    batch.use({ fill: color, line: color }, 1, false, dashed);
    for (const { discs, closed } of outlineOf(body).parts) batch.add(pose, discs, closed, false);
    batch.flush();
}

/** A dot stands for the player who is in a seat. */
export function drawOccupant(pen: Pen, seat: WorldBody): void {
    const radius = Math.min(Math.max(outlineOf(seat).reach * pen.camera.scale * 0.4, 2), OCCUPANT);
    const { x, y } = pen.camera.toScreen(toWorld(seat.pose, seat.centerOfMass));
    const batch = new Batch(pen);
    pen.context.lineWidth = 1;
    batch.use(paints.occupant, 1, true);
    batch.addCircle(x, y, radius, 0, false);
    batch.flush();
}

/** Where the last snapshot had a body that is drawn ahead. */
export function drawServerPose(pen: Pen, body: WorldBody): void {
    drawOutline(pen, body, colors.label, true, { ...body.position, angle: body.angle, wheels: [] });
}
