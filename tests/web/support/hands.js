// Screens of several sizes, and the fingers and keys that play on them.

const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

export const UPRIGHT = phone(390, 720);
export const SIDEWAYS = phone(720, 390);
export const LAPTOP = { viewport: { width: 1280, height: 800 } };

/** Waits until the page has drawn what it has, and has had time to send it. */
export function frames(page) {
    return page.evaluate(async () => {
        for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);
    });
}

/** Real touches, which the browser turns into its own events. Each finger has a name. */
export async function touchScreen(page) {
    const devtools = await page.context().newCDPSession(page);
    const fingers = new Map();
    let lastId = 0;
    const send = (type, touchPoints) => devtools.send('Input.dispatchTouchEvent', { type, touchPoints });

    /** Lands the finger there, or slides it there. */
    const put = async (name, x, y) => {
        const old = fingers.get(name);
        fingers.set(name, { x, y, id: old?.id ?? ++lastId });
        await send(old ? 'touchMove' : 'touchStart', [...fingers.values()]);
    };
    const lift = async (name) => {
        const finger = fingers.get(name);
        if (fingers.delete(name)) await send('touchEnd', [finger]);
    };
    /** Holds a control, at a place in it from -1 to 1, with y up. */
    const hold = async (label, x = 0, y = 0) => {
        const box = await page.locator('#touch').locator('button, .stick', { hasText: new RegExp(`^${label}$`) }).boundingBox();
        const [middleX, middleY] = [box.x + box.width / 2, box.y + box.height / 2];
        if (!fingers.has(label)) await put(label, middleX, middleY);
        if (x || y) await put(label, middleX + (x * box.width) / 2, middleY - (y * box.height) / 2);
    };
    return { put, lift, hold };
}

const KEYS = { Jump: 'Space', Go: 'w', Brake: 's', Fire: 'j' };

/**
 * Returns a function that sets one control, by its name on a touch screen: a button to true or false, or a stick to
 * [x, y], each -1, 0 or 1.
 */
export async function handsOn(page, { hasTouch }) {
    if (hasTouch) {
        const { hold, lift } = await touchScreen(page);
        return (name, value) => {
            if (![value].flat().some(Boolean)) return lift(name);
            return value === true ? hold(name) : hold(name, 0.8 * value[0], 0.8 * value[1]);
        };
    }
    const set = (key, isDown) => (isDown ? page.keyboard.down(key) : page.keyboard.up(key));
    return async (name, value) => {
        if (name in KEYS) return set(KEYS[name], value);
        const [x, y] = value;
        const arrows = { ArrowLeft: x < 0, ArrowRight: x > 0, ArrowDown: y < 0, ArrowUp: y > 0 };
        for (const [key, isDown] of Object.entries(arrows)) await set(key, isDown);
    };
}
