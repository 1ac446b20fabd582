// What `play` in the address does: it hides the tools, and takes a seat as soon as there is one.

import { DetentError, type WorldInfo } from 'detent-client';
import { addressedWorld, isAddressedToPlay } from '../address.js';
import { find, setText } from '../dom.js';
import { count } from '../format.js';
import { explain } from '../notices/wording.js';
import type { Session } from '../session.js';

export class PlayMode {
    /** The listing by which it last asked for a seat. */
    private asked: WorldInfo | undefined;
    private isAsking = false;
    private refusal: Error | undefined;

    constructor(private readonly session: Session) {
        session.on('entered', () => {
            if (isAddressedToPlay()) session.selected = 0;
        });
    }

    refresh(): void {
        const { session } = this;
        const isOn = isAddressedToPlay();
        document.body.classList.toggle('playing', isOn);
        if (session.seat || session.world?.name !== this.asked?.name) this.refusal = undefined;
        const wantsSeat = isOn && session.isLive && !session.seat;
        const obstacle = wantsSeat ? this.obstacle() : '';
        if (wantsSeat && !obstacle) void this.ask();
        setText(find('no-seat', HTMLElement), wantsSeat ? obstacle || this.whyRefused() : '');
    }

    /** Why there is no use in asking. */
    private obstacle(): string {
        const { isChangeable, role, listing } = this.session;
        if (!isChangeable) return 'This is a replay, so you can only watch.';
        if (role === 'spectator') return 'This link lets you watch, but not play.';
        return listing?.seats === 0 ? 'This world has no seats, so you can only watch.' : '';
    }

    private whyRefused(): string {
        const { refusal, session: { listing } } = this;
        if (!refusal || !listing) return '';
        if (!(refusal instanceof DetentError) || refusal.code !== 'noSeat') return explain(refusal);
        const cause =
            listing.players < listing.seats ? 'Your seat is taken' : `This world is full, with ${count(listing.players, 'player')}`;
        return `${cause}. You will join as soon as there is room.`;
    }

    /** After a refusal, it waits for a newer list that shows room. */
    private async ask(): Promise<void> {
        const { listing } = this.session;
        if (this.isAsking || !listing || listing === this.asked || listing.name !== addressedWorld()) return;
        if (this.refusal && listing.players >= listing.seats) return;
        [this.asked, this.isAsking] = [listing, true];
        try {
            await this.session.enter(listing.name, { takeSeat: true });
        } catch (refusal) {
            this.refusal = refusal as Error;
        } finally {
            this.isAsking = false;
        }
    }
}
