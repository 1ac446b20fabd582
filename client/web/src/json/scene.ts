// Scene files, read as the programs read them.

import { toBinary } from '@bufbuild/protobuf';
import { DetentError, fromThrown } from '../base/errors.js';
import type { Scene } from '../generated/schema.js';
import { messageType } from './descriptors.js';
import { fromPlain } from './from-plain.js';
import { decodeText, locate, parseJson, TextError } from './text.js';
import { toPlain } from './to-plain.js';

const MAX_REQUEST = 4 << 20; // bytes; a server that has its default --max-frame hangs up on more
const ROUTE_ROOM = 1024; // bytes for the rest of the request

const sceneType = messageType('Scene');

type Contents = string | Uint8Array | ArrayBuffer;

function textOf(contents: Contents): string {
    return typeof contents === 'string' ? contents : decodeText(new Uint8Array(contents));
}

function sceneOf(json: unknown): Scene {
    return toPlain(fromPlain(sceneType, json)) as Scene;
}

/**
 * Reads a scene file's text, its bytes, or its parsed JSON, for `createWorld`.
 * Throws a DetentError with the path of a wrong key or type. The server checks the values' ranges.
 * If the scene has `rules.file`, read that file into `rules.source` yourself.
 */
export function parseScene(source: string | Uint8Array | ArrayBuffer | object): Scene {
    const isFile = typeof source === 'string' || source instanceof Uint8Array || source instanceof ArrayBuffer;
    try {
        return sceneOf(isFile ? parseJson(textOf(source)) : source);
    } catch (error) {
        if (!(error instanceof TextError)) throw error;
        throw new DetentError(error.code, `the scene is not JSON, at ${error.place}: ${error.message}`);
    }
}

/** A scene file whose faults are told as `detent create` tells them: "name:line:column: path: message". */
export class SceneFile {
    readonly #text: string = '';
    readonly #scene: Scene;

    /** Throws a DetentError for bad JSON, or a wrong key or type. */
    constructor(
        readonly name: string,
        contents: Contents,
    ) {
        try {
            this.#text = textOf(contents);
            this.#scene = sceneOf(parseJson(this.#text));
        } catch (error) {
            throw this.#describe(fromThrown(error, 'invalidArgument'));
        }
    }

    /** The path of the file that has its rules, if they are not in the scene itself. */
    get rulesFile(): string | undefined {
        const { rules } = this.#scene;
        return rules?.file && !rules.source ? rules.file : undefined;
    }

    /** The `scene` of `createWorld`. Throws if it is too large for a request, or if `rules` is not text. */
    scene(rules?: Contents): Scene {
        const scene = { ...this.#scene };
        if (scene.rules && rules !== undefined) scene.rules = { ...scene.rules, source: this.#rulesIn(rules) };
        if (toBinary(sceneType, fromPlain(sceneType, scene).message).length <= MAX_REQUEST - ROUTE_ROOM) return scene;
        const message = `is too large: a request can take ${MAX_REQUEST >> 20} MiB`;
        throw this.#describe(new DetentError('frameTooLarge', message));
    }

    /** Gives the server's refusal of `createWorld` its place in the file, if it has one. */
    blame(refusal: DetentError): DetentError {
        const [field] = /^createWorld\.scene(\.|$)/.exec(refusal.path) ?? [];
        if (!field) return new DetentError(refusal.code, `${this.name}: ${refusal.message}`);
        const message = refusal.message.slice(`${refusal.path}: `.length);
        return this.#describe(new DetentError(refusal.code, message, refusal.path.slice(field.length)));
    }

    #rulesIn(contents: Contents): string {
        try {
            const source = textOf(contents);
            if (source.includes('\0')) throw new Error('is not UTF-8 text');
            return source || '\n'; // An empty source would say that the file has not been read.
        } catch (error) {
            const message = `${this.rulesFile ?? ''}: ${(error as Error).message}`;
            throw this.#describe(new DetentError('invalidArgument', message, 'rules.file'));
        }
    }

    #describe(error: DetentError): DetentError {
        const place = error instanceof TextError ? error.place : locate(this.#text, error.path);
        return new DetentError(error.code, `${this.name}:${place}: ${error.message}`);
    }
}
