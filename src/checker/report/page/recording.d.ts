// What report/replay_data.hpp writes, and what the page makes of it.

/** Numbers, each as its distance from the one before. "1*31" is 31 distances of 1. */
type Runs = string;
type Hex = string;
type Sides = [number, number, number];
type Deed = "load" | "store" | "update" | "shuffle" | "meeting" | "barrier";

interface Line {
  file: string;
  line: number;
}

interface Recording {
  title: string;
  arch: string;
  lanes: number;
  banks: number;
  lineBytes: number;
  lineNoun: string;
  launchCount: number;
  findings: Finding[];
  wrong: { memory: Memory; places: Runs; expected: Hex; got: Hex }[];
  launches: RawLaunch[];
  sites: Record<number, Line>;
  sources: { file: string; lines: [number, string][] }[];
}

interface Finding extends Line {
  kind: string;
  message: string;
  remedy: string | null;
  drawing: "race" | "overrun" | "unset" | "copy" | "barrier" | "thread";
  lines: Line[];
  witness: { launch: number; block: number; thread: number; time: number } | null;
}

interface Memory {
  /** It is the same in every launch, and no other memory ever has it. */
  address: number;
  name: string;
  /** As declared, such as "float[32][33]". Empty if that is not known. */
  type: string;
  space: "dynamic" | "static" | "constant" | "global";
  bytes: number;
  /** The place of the element with index 0. */
  origin: number;
  before: Hex;
}

interface RawLaunch {
  number: number;
  kernel: string;
  grid: Sides;
  block: Sides;
  memories: Memory[];
  blocks: { number: number; cutShort: boolean; moves: RawMove[] }[];
}

/** model/recording.hpp explains a move. */
interface RawMove {
  deed: Deed;
  site: number;
  phase: number;
  rounds: number[];
  memory: number | null;
  bytes: number;
  type: "untyped" | "integer" | "real" | "pointer";
  stray: boolean;
  threads: Runs;
  places: Runs;
  times: Runs;
  groups: Runs;
  unset: Runs;
  values: Hex;
}

type Columns = "threads" | "places" | "times" | "groups" | "unset";

interface Move extends Omit<RawMove, Columns | "values" | "memory">, Record<Columns, number[]> {
  block: Block;
  index: number;
  step: number;
  line: Line;
  memory: Memory | undefined;
  values: DataView;
  /** The bytes that it touches lie between these. */
  low: number;
  high: number;
}

/** One thread's part in a move. */
interface Act {
  move: Move;
  entry: number;
  thread: number;
  place: number;
  time: number;
}

interface Block {
  launch: Launch;
  number: number;
  cutShort: boolean;
  moves: Move[];
  /** Each is the moves of one line. The first has none. */
  steps: Move[][];
}

interface Launch extends Omit<RawLaunch, "blocks"> {
  blocks: Block[];
  tables?: Table[];
}

interface Format {
  bytes: number;
  kind: "float" | "bfloat" | "int" | "unsigned" | "char" | "unknown";
}

/** An array, or a part that a kernel has carved from one. */
interface Table {
  memory: Memory;
  start: number;
  end: number;
  format: Format;
  pitch: number;
  /** "flat" is one row, which is folded at the pitch. */
  shape: "declared" | "inferred" | "flat";
}

interface Cell {
  table: Table;
  place: number;
}

/** A finding, with the step at which it is drawn, and the accesses that make it. */
interface Scene {
  finding: Finding;
  block: Block;
  step: number;
  thread: number;
  acts: Act[];
}

interface Arrow {
  from: Element | undefined;
  to: Element | undefined;
  kind: string;
  label?: string;
}
