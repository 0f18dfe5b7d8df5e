// Entries that speak of earlier ones: a sealed part revealed, and dice used again.
import { digest } from "./canon";
import { checkDraw } from "./draws";
import type { Check, Trace } from "./findings";
import { Contents, type Dice, type EventOf, facesOf, type Json, type Opened } from "./shapes";

type Reveal = EventOf<"part_revealed">;

export class Lookback {
  past = new Map<number, Trace>();
  /** By seq and index, the parts that were sealed in this copy. Undefined for one with no dice. */
  private revealed = new Map<number, Map<number, Opened | undefined>>();
  private proven = new Set<number>();
  /** By the seq that they go back to, rolls that an amendment made longer. */
  private lengthened = new Map<number, Dice[]>();

  /** The command that declared the roll of `trace`, if there is one and it can be read. */
  declaration(trace: Trace): Json | undefined {
    const declared = this.past.get(trace.use?.declared ?? 0);
    if (!declared) return;
    return this.parts(declared.seq).find((part) => part.command)?.command ?? declared.command;
  }

  reveal(reveals: Reveal[], check: Check): void {
    // A declaration that is revealed late proves the roll after it.
    const opened = reveals.filter((e) => this.open(e, check)).flatMap(({ seq }) => [seq, seq + 1]);
    for (const seq of new Set(opened.sort((a, b) => a - b))) {
      const trace = this.past.get(seq);
      const revealed = this.revealed.get(seq);
      if (!trace || !revealed || this.proven.has(seq)) continue;
      const parts = this.parts(seq);
      const sealed = revealed.size < trace.sealed.length;
      if (sealed && !parts.length) continue;
      if (trace.faces.length && !parts.some((p) => p.secrets.length || p.drawn.length)) continue;
      const roll = checkDraw(trace, parts, sealed, this.declaration(trace), check);
      if (roll?.command) {
        this.proven.add(seq);
        check.revealed.push(roll);
      }
    }
  }

  /** Dice used again are the first of one roll in their entry. `faces` is the new roll. */
  reuse({ seq, dice }: { seq: number; dice: Dice }, faces: Dice, check: Check): void {
    const trace = this.past.get(seq);
    const longer = this.lengthened.get(seq) ?? [];
    const revealed = this.parts(seq).flatMap((part) => part.shown.map(facesOf));
    const rolls = [...(trace?.faces ?? []), ...revealed, ...longer];
    const unseen = !trace || (trace.sealed.length && !rolls.length);
    if (rolls.some((roll) => `${roll.slice(0, dice.length)}` === `${dice}`)) {
      this.lengthened.set(seq, [...longer, faces]);
    } else if (!(unseen && seq > 0 && seq < check.seq)) check.fault("reused");
  }

  /** Whether this is a true part that the copy had not seen. */
  private open({ seq, index, part }: Reveal, check: Check): boolean {
    const trace = this.past.get(seq);
    if (!trace && seq > 0 && seq < check.seq) return false;
    if (trace?.digests[index] === digest(part)) {
      const revealed = this.revealed.get(seq) ?? new Map();
      if (!trace.sealed.includes(index) || revealed.has(index)) return false;
      const contents = Contents.of([part]);
      if (contents && !contents.sealed.length && !contents.forAll.length) {
        this.revealed.set(seq, revealed.set(index, contents.opened[0]));
        return true;
      }
    }
    check.fault("reveal");
    return false;
  }

  private parts(seq: number): Opened[] {
    return [...(this.revealed.get(seq)?.values() ?? [])].filter((part) => !!part);
  }
}
