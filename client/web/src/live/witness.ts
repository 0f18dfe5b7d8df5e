// Answering declared rolls, and seeing that each answer was used.
import { load, save } from "../core/storage";
import type { State, Witness } from "../core/wire";
import type { Roll } from "../proof";
import type { Alarm } from "./alarms";
import { derived } from "./secrets";

const ANSWERS_REMEMBERED = 200;

/** A declaration that this browser answered. */
interface Answered {
  hash: string;
  /** The roller's seat, and the number of its secret. */
  secret: string;
}

// Two tabs give one answer, and another roll at the same seq never gets bytes already shown.
const answerTo = (hash: string): string => derived("witness", hash);

export class Witnessing {
  private key: string;
  private sentOnThisSocket = 0;

  constructor(
    table: string,
    private seat: string,
  ) {
    this.key = `${table}.witnessed.${seat}`;
  }

  /** What `state` asks of this seat. A secret declared twice is a host fishing for other dice. */
  due({ declared, hash = "", lanes }: State): Witness | Alarm | undefined {
    if (declared?.witness_seat !== this.seat || this.sentOnThisSocket === declared.seq) return;
    const { seq } = declared;
    const secret = `${declared.seat}/${lanes?.[declared.seat]?.n}`;
    const earlier = this.answered().find((it) => it.secret === secret);
    if (earlier && earlier.hash !== hash) return { kind: "declared twice", seq };
    const kept = [{ hash, secret }, ...this.answered()].slice(0, ANSWERS_REMEMBERED);
    if (!earlier) save(this.key, kept);
    this.sentOnThisSocket = seq;
    return { type: "witness", declared: seq, witness: answerTo(hash) };
  }

  dropped(): void {
    this.sentOnThisSocket = 0;
  }

  /** Compare a roll, just made or just revealed, with the answer given for it. */
  judge(roll: Roll): Alarm | undefined {
    if (roll.witnessSeat !== this.seat) return;
    const { seq } = roll;
    if (roll.missed) {
      return this.sentOnThisSocket === roll.declared ? { kind: "answer left out", seq } : undefined;
    }
    // A hidden roll can be judged only once it is revealed.
    if (!roll.secret) return;
    const given = this.answered().find((it) => it.secret === `${roll.seat}/${roll.n}`);
    if (!given) return { kind: "not answered", seq };
    if (roll.witness !== answerTo(given.hash)) return { kind: "answer replaced", seq };
  }

  private answered(): Answered[] {
    return load(this.key, []);
  }
}
