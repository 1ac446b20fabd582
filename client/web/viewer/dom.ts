// The page is built from nodes and text. Nothing in the viewer parses a string as markup.

/** Returns an element of index.html. */
export function find<T extends HTMLElement>(id: string, type: new () => T): T {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no ${type.name} "${id}"`);
    return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
}

/** Leaves text that has not changed alone, so that it stays selected. */
export function setText(node: Node, text: string): void {
    if (node.textContent !== text) node.textContent = text;
}

export type Fact = [term: string, value: string];

/** Makes a description list show these facts. */
export function showFacts(list: HTMLElement, facts: Fact[]): void {
    while (list.children.length < 2 * facts.length) list.append(element('dt'), element('dd'));
    while (list.children.length > 2 * facts.length) list.lastElementChild?.remove();
    const texts = facts.flat();
    for (const [index, child] of [...list.children].entries()) setText(child, texts[index] ?? '');
}

/** Whether a key is meant for a form or for the browser, and not for the world. */
export function isForAnotherControl(event: KeyboardEvent): boolean {
    const inForm = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    return inForm || event.ctrlKey || event.metaKey || event.altKey;
}

/** Gives a canvas a pixel for each of the screen's, and returns its context, which measures in CSS pixels. */
export function prepareCanvas(canvas: HTMLCanvasElement, width: number, height: number): CanvasRenderingContext2D {
    const context = canvas.getContext('2d');
    if (!context) throw new Error('this browser cannot draw on a canvas');
    const across = Math.round(width * devicePixelRatio);
    const down = Math.round(height * devicePixelRatio);
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    context.lineJoin = context.lineCap = 'round';
    return context;
}
