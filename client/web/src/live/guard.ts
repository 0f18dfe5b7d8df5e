// All that this browser holds the server to, as the log comes in.
import type { Access } from "../core/api";
import type { Receipt, State, Welcome, Witness } from "../core/wire";
import type { Check, Problem } from "../proof";
import { type Alarm, Alarms } from "./alarms";
import { Authorship } from "./authorship";
import type { Ledger } from "./ledger";
import { keepReceipt, keptReceipt, stillHolds } from "./receipts";
import { Witnessing } from "./witness";

// In English, as two tabs in two languages must file the very same line.
const GROUNDS: Partial<Record<Alarm["kind"], string>> = {
  "answer replaced": "My answer as witness was replaced.",
  "answer left out": "My answer as witness was left out.",
};

export class Guard {
  alarms: Alarms;
  witnessing: Witnessing;
  authorship: Authorship;
  /** The kept receipt is not replaced until the log is known to agree with it. */
  private comparing = false;

  constructor(
    private access: Access,
    seat: string,
    private dispute: (seq: number, why: string) => void,
  ) {
    this.alarms = new Alarms(access.table, seat);
    this.witnessing = new Witnessing(access.table, seat);
    this.authorship = new Authorship(access.table, seat);
  }

  raise(alarm?: Alarm): void {
    const grounds = alarm && this.alarms.raise(alarm) && GROUNDS[alarm.kind];
    if (grounds) this.dispute(alarm.seq, grounds);
  }

  report(problems: Problem[]): void {
    for (const problem of problems) this.raise({ kind: "problem", seq: problem.seq, problem });
  }

  /** An entry that came after this browser's snapshot. */
  judge(check: Check, at: number): void {
    this.report(check.problems);
    if (check.roll) this.raise(this.authorship.judge(check.roll));
    for (const roll of [check.roll ?? [], check.revealed].flat()) {
      this.raise(this.witnessing.judge(roll, at));
    }
  }

  answerFor(state: State): Witness | undefined {
    const due = this.witnessing.due(state);
    if (due && "witness" in due) return due;
    this.raise(due);
  }

  takeReceipt(receipt: Receipt, ledger: Ledger): void {
    const problems = ledger.checker.receipt(receipt);
    this.report(problems);
    if (!problems.length && !this.comparing) keepReceipt(receipt);
  }

  /** `kept` is the receipt that this browser held when it said hello. */
  async compare(welcome: Welcome, state: State, kept?: Receipt): Promise<void> {
    if (!kept) return;
    this.comparing = true;
    const holds = await stillHolds(this.access, kept, state, welcome.entries).catch(() => null);
    // Where the entries could not be fetched, the next visit compares again.
    if (holds === null) return;
    this.comparing = false;
    if (holds && !welcome.differs) return keepReceipt(welcome.receipt);
    this.raise({ kind: "differs", seq: kept.receipt.seq, receipt: kept });
    keepReceipt(welcome.receipt, true);
  }

  get receipt(): Receipt | undefined {
    return keptReceipt(this.access.table);
  }
}
