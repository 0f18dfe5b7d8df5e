// What the luck route answers. It mirrors rollbook_server.audit.luck.

export type Verdict = "few" | "ordinary" | "unusual";

/** `low` to `high` is where fair dice land 19 times in 20. */
export interface Count {
  label: string;
  count: number;
  expected: number;
  low: number;
  high: number;
}

export interface SeatLuck {
  seat: string;
  name: string;
  rolls: number;
  dice: number;
  verdict: Verdict;
  /** All dice on one scale, from 0 for the lowest face to 1 for the highest. */
  results: { mean: number; low: number; high: number; percentile: number };
  faces: { sides: number; dice: number; mean: number; expected_mean: number; bars: Count[] }[];
  outcomes: Count[];
}

export interface TableLuck {
  level: number;
  unusual: boolean;
  entered: number;
  sealed: number;
  seats: SeatLuck[];
}
