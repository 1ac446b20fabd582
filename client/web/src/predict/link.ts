// Joins our WebAssembly module to Box2D's, so that the two share one memory and one table of functions.

/** As scripts/wasm.js makes it. Both modules are compressed with gzip, and written in base 64. */
export interface Packed {
    own: string;
    box2d: string;
    /** The name of the export of Box2D's that each import of ours stands for. */
    bindings: Record<string, string>;
}

export interface Compiled {
    own: WebAssembly.Module;
    box2d: WebAssembly.Module;
    bindings: Packed['bindings'];
}

type Binding = (...values: number[]) => number;

interface Runtime {
    _initialize(): void;
    spare_entries(): number;
    malloc(size: number): number;
    free(address: number): void;
}

const PAGE = 65536;
// Our data and stack, as client/predict/wasm/CMakeLists.txt places them.
const DATA_START = 0x510000;
const DATA_END = DATA_START + 0x180000;
const TABLE_SIZE = 2048;

async function compileText(text: string): Promise<WebAssembly.Module> {
    const compressed = new Blob([Uint8Array.from(atob(text), (character) => character.charCodeAt(0))]);
    const stream = compressed.stream().pipeThrough(new DecompressionStream('gzip'));
    return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

export async function compile(packed: Packed): Promise<Compiled> {
    const [own, box2d] = await Promise.all([compileText(packed.own), compileText(packed.box2d)]);
    return { own, box2d, bindings: packed.bindings };
}

// Neither module uses the system unless something has gone badly wrong.
function refuseImports(compiled: WebAssembly.Module): WebAssembly.Imports {
    const imports: WebAssembly.Imports = {};
    for (const { module, name } of WebAssembly.Module.imports(compiled)) {
        (imports[module] ??= {})[name] = () => {
            throw new WebAssembly.RuntimeError(`it called ${module}.${name}`);
        };
    }
    return imports;
}

// The short names are those of box2d-wasm 7.0.0.
async function startBox2D({ box2d, bindings }: Compiled) {
    const copy = (to: number, from: number, size: number) => {
        new Uint8Array(memory.buffer).copyWithin(to, from, from + size);
        return to; // WebAssembly would make a number of the array by way of its text, which takes seconds.
    };
    const grow = (size: number) => memory.grow(Math.ceil((1.25 * (size >>> 0) - memory.buffer.byteLength) / PAGE));
    const { exports } = await WebAssembly.instantiate(box2d, { a: { ...refuseImports(box2d).a, m: copy, c: grow } });
    const memory = exports.o as WebAssembly.Memory;
    const bound = Object.entries(bindings).map(([name, short]) => [name, exports[short] as Binding] as const);
    return { memory, table: exports.Wu as WebAssembly.Table, functions: Object.fromEntries(bound) };
}

/** The two modules, running. */
export class Instance<Exports> {
    private constructor(
        readonly exports: Exports & Runtime,
        readonly memory: WebAssembly.Memory,
    ) {}

    static async start<Exports>(compiled: Compiled): Promise<Instance<Exports>> {
        const { memory, table, functions } = await startBox2D(compiled);
        functions.__wasm_call_ctors!();
        const size = DATA_END - DATA_START + PAGE;
        const reserved = functions.malloc!(size);

        const entries = Array.from({ length: table.length }, (_, index): unknown => table.get(index));
        table.grow(TABLE_SIZE - table.length);
        const env = { memory, __indirect_function_table: table };
        const imports = { ...refuseImports(compiled.own), env, box2d: functions };
        const instance = await WebAssembly.instantiate(compiled.own, imports);
        entries.forEach((entry, index) => table.set(index, entry));

        const exports = instance.exports as unknown as Exports & Runtime;
        const dataEnd = (instance.exports.__heap_base as WebAssembly.Global).value as number;
        if (reserved > DATA_START || reserved + size < dataEnd || exports.spare_entries() < entries.length)
            throw new WebAssembly.LinkError('the engine overlaps Box2D');
        exports._initialize();
        return new Instance(exports, memory);
    }

    /** Calls a function with the address and the size of a copy of the bytes, which lasts for the call. */
    lend<Result>(bytes: Uint8Array, use: (address: number, size: number) => Result): Result {
        const address = this.exports.malloc(bytes.length);
        new Uint8Array(this.memory.buffer).set(bytes, address);
        const result = use(address, bytes.length);
        this.exports.free(address);
        return result;
    }
}
