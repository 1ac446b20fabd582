// Line of sight as docs/visibility.md defines it, for round bodies among upright boxes. It is plain
// JavaScript, because each of Rapier's rays is a call into WebAssembly, and rays would miss a slit.

const MARGIN = 0.25; // m
const AHEAD = 0.15; // s
const BEHIND = 0.1; // s
const CRACK = 0.01; // m: a gap that counts as none, and the room left before a wall

function speedOf({ velocityX, velocityY }) {
    return Math.sqrt(velocityX ** 2 + velocityY ** 2);
}

// The share of the way from a point that is clear of a box, and of some room around it.
function clearShare(box, from, wayX, wayY, room = 0) {
    const left = (box.left - room - from.x) / wayX;
    const right = (box.right + room - from.x) / wayX;
    const bottom = (box.bottom - room - from.y) / wayY;
    const top = (box.top + room - from.y) / wayY;
    const entry = Math.max(Math.min(left, right), Math.min(bottom, top), 0);
    const exit = Math.min(Math.max(left, right), Math.max(bottom, top), 1);
    return entry <= exit ? entry : 1;
}

function move(boxes, from, wayX, wayY) {
    let share = 1;
    for (const box of boxes) share = Math.min(share, clearShare(box, from, wayX, wayY));
    if (share < 1) share = Math.max(share - CRACK / Math.sqrt(wayX ** 2 + wayY ** 2), 0);
    return { x: from.x + share * wayX, y: from.y + share * wayY };
}

// Sweeps a ray along the line from `left` to `right`, and skips the shadow of each box that stops it.
function shows(boxes, eye, left, right) {
    const leftX = left.x - eye.x;
    const leftY = left.y - eye.y;
    const acrossX = right.x - left.x;
    const acrossY = right.y - left.y;
    for (let swept = 0; swept < 1; swept += CRACK / Math.sqrt(acrossX ** 2 + acrossY ** 2)) {
        const wayX = leftX + swept * acrossX;
        const wayY = leftY + swept * acrossY;
        const box = boxes.find((each) => clearShare(each, eye, wayX, wayY) < 1);
        if (!box) return true;
        if (clearShare(box, eye, leftX + acrossX, leftY + acrossY) < 1) return false;
        for (const { x, y } of box.corners) {
            const depth = (y - eye.y) * acrossX - (x - eye.x) * acrossY;
            if (depth > 0) swept = Math.max(swept, ((x - eye.x) * leftY - (y - eye.y) * leftX) / depth);
        }
    }
    return false;
}

function showsAfter(boxes, seconds, viewer, target, radius) {
    const from = move(boxes, viewer, seconds * viewer.velocityX, seconds * viewer.velocityY);
    const to = move(boxes, target, seconds * target.velocityX, seconds * target.velocityY);
    const distance = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
    const asideX = (from.y - to.y) / distance;
    const asideY = (to.x - from.x) / distance;
    const left = move(boxes, to, (radius + MARGIN) * asideX, (radius + MARGIN) * asideY);
    const right = move(boxes, to, -(radius + MARGIN) * asideX, -(radius + MARGIN) * asideY);
    return (
        shows(boxes, from, left, right) ||
        shows(boxes, move(boxes, from, MARGIN * asideX, MARGIN * asideY), left, right) ||
        shows(boxes, move(boxes, from, -MARGIN * asideX, -MARGIN * asideY), left, right)
    );
}

export class Sight {
    #boxes = [];

    constructor(walls) {
        for (const { x, y, width, height, opaque } of walls) {
            const [left, right, bottom, top] = [x - width / 2, x + width / 2, y - height / 2, y + height / 2];
            const corners = [left, right].flatMap((side) => [bottom, top].map((end) => ({ x: side, y: end })));
            if (opaque) this.#boxes.push({ left, right, bottom, top, corners });
        }
    }

    // The viewer and the target each have x, y, velocityX and velocityY.
    sees(viewer, target, radius, wasSeen) {
        const wayX = target.x - viewer.x;
        const wayY = target.y - viewer.y;
        if (this.#boxes.every((box) => clearShare(box, viewer, wayX, wayY) === 1)) return true;

        // Only boxes near the line matter.
        const room = radius + MARGIN + AHEAD * Math.max(speedOf(viewer), speedOf(target));
        const boxes = this.#boxes.filter((box) => clearShare(box, viewer, wayX, wayY, room) < 1);
        return (
            showsAfter(boxes, 0, viewer, target, radius) ||
            showsAfter(boxes, AHEAD, viewer, target, radius) ||
            (wasSeen && showsAfter(boxes, -BEHIND, viewer, target, radius))
        );
    }
}
