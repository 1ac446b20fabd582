// Predicts the user's seat and its shots, unless the user has turned that off.

import type { WorldBody } from 'detent-client';
import { predict, type Prediction } from 'detent-client/predict';
import { attempt, toast } from '../panels/toasts.js';
import type { Session } from '../session.js';
import { withStorage } from '../storage.js';
import { buttonSetting } from './seat.js';

const CHOICE = 'detent.predict';
const ERRORS_KEPT = 20; // about a second's

export class Predicting {
    isWanted = withStorage((storage) => storage.getItem(CHOICE)) !== 'off';

    private started: Prediction | undefined;
    private errors: number[] = [];
    private measured = 0;
    /** By button: the tick from which it can fire again. */
    private readyAt: number[] = [];

    constructor(private readonly session: Session) {
        session.on('entered', () => {
            this.errors = [];
            this.readyAt = [];
            attempt(this.start());
        });
        session.on('snapshot', () => {
            this.noteError();
        });
    }

    /** While it is giving poses. */
    get running(): Prediction | undefined {
        return this.session.seat && this.started?.tick ? this.started : undefined;
    }

    /** The largest of late, in metres. */
    get error(): number {
        return Math.max(0, ...this.errors);
    }

    async toggle(): Promise<void> {
        this.isWanted = !this.isWanted;
        withStorage((storage) => storage.setItem(CHOICE, this.isWanted ? 'on' : 'off'));
        if (this.isWanted) await this.start();
        else this.started?.stop();
    }

    /** Call once a press has been sent. */
    fire(button: number, seat: WorldBody): void {
        const { world } = this.session;
        const [prefab, prediction] = [buttonSetting(world, button, 'Prefab'), this.running];
        if (!prefab || !prediction || Math.floor(prediction.tick) < (this.readyAt[button] ?? 0)) return;
        this.readyAt[button] = Math.floor(prediction.tick) + Number(buttonSetting(world, button, 'Reload') ?? 0);
        try {
            prediction.spawn({ prefab: String(prefab), relativeTo: seat.id, team: seat.team || undefined });
        } catch (error) {
            toast(`Button ${button} cannot be predicted: ${(error as Error).message}`);
        }
    }

    private async start(): Promise<void> {
        const { client, world } = this.session;
        if (!this.isWanted || !world?.player) return;
        const prediction = await predict(client);
        if (prediction !== this.started) {
            prediction.on('error', ({ message }) => {
                toast(`Prediction has stopped: ${message}`);
            });
        }
        this.started = prediction;
        this.stopIfUnwanted();
    }

    /** The user may have had second thoughts while the engine was loading. */
    private stopIfUnwanted(): void {
        if (!this.isWanted) this.started?.stop();
    }

    private noteError(): void {
        const stats = this.running?.stats;
        if (!stats || stats.errors === this.measured) return;
        this.measured = stats.errors;
        this.errors = [...this.errors.slice(1 - ERRORS_KEPT), stats.error];
    }
}
