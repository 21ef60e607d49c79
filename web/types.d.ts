// What the JSON routes give. docs/api.md says what each part means.

type Point = [x: number, y: number, height: number];
type Cell = { text: [text: string, tone: string] } | { bar: [parts: number[], whole: number, tone: string] };
type Panel = { title: string; rows: Cell[][] };

interface Figure {
  title: string;
  value: number;
  terms?: [amount: number, reason: string][];
  edit?: { set: string } | { steps: [lower: string, raise: string] };
}

interface Ask {
  label: string;
  kind: "one" | "many" | "number" | "slider" | "word" | "text" | "place";
  choices?: { value: string; label: string }[];
  least?: number;
  most?: number;
  before: string;
  value: string;
  optional: boolean;
  rare: boolean;
  key: boolean;
  apart: boolean;
}

interface Form {
  group: string;
  label: string;
  hint: string;
  line: string;
  asks: Ask[];
  rolls: boolean;
  closed?: string;
}

type Order = { lines: string[]; if_able?: string };
type Prompt = { text: string; pressing: boolean; forms: Form[] };
type Desk = { who: string; name: string; forms: Form[]; dossier: { figures: [string, Figure[]][]; facts: Panel } };
type Problem = { message: string; plain?: string; rule?: string | null; waivable?: boolean };
type Handful = { kind: string; count: number; faces: string[] };

interface Outlook {
  chances: { label: string; chance: number | null; figure: Figure | null; note: string }[];
  dice: Handful[];
  after: [line: string, chance: number][];
  guesses: [label: string, chance: number][];
}

type Preview = { outlook: Outlook | null; warnings: string[]; outcome: string[]; refusal: Problem | null };
type LogEvent = { rule: string; text: string; public: boolean; weight: string };
type Log = { first: number; events: LogEvent[] };

interface Scene<View = IntrigueView | WarView> {
  title: string;
  rules: string;
  over: boolean;
  view: View;
  log: Log;
  prompts: Prompt[];
  desk: Desk | null;
  gm?: { name: string; moves: number; forms: Form[]; undo: string | null; redo: string | null };
}

type State = { revision: string; seat: string; scene: Scene | null };
type AnyView = { when: string; marks: string[]; next: string | null };

interface Track {
  label: string;
  status: "open" | "completed" | "failed";
  note: string;
  party: boolean;
  secret: boolean;
  momentum: Figure;
  difficulty: Figure | null;
  shares: [name: string, momentum: number][];
  forms: Form[];
}

interface Card {
  id: string;
  name: string;
  guise: string | null;
  player: boolean;
  spirit: boolean;
  secret: boolean;
  stance: string;
  acted: boolean;
  strife: Figure | null;
  composure: Figure | null;
  void: Figure | null;
  marks: string[];
  learned: string[];
}

type Die = { kind: string; face: string; barred?: boolean };

interface Tray {
  who: string;
  doing: string;
  check: string;
  tn: Figure | null;
  secret: boolean;
  dice: Die[];
  bonus: Die | null;
  kept: { successes: number; opportunities: number; strife: number } | null;
  owed: string[];
  keep: number;
  must_reroll: number;
  may_reroll: number;
  by_hand: Handful[] | null;
  extras: [words: string, label: string][];
  suggestion: { verb: string; dice: number[]; reason: string };
}

type IntrigueView = AnyView & { objectives: Track[]; characters: Card[]; dice: Tray | null };

interface Token {
  id: string;
  name: string;
  side: string;
  player: boolean;
  unseen: boolean;
  at: Point;
  marks: string[];
  status?: string;
  pools?: [current: Figure, natural: number][];
  points?: number;
  reach?: number;
  ranges?: number[];
  allotments?: { ongoing: number; immediate: number; ended: number; total: Figure; resolve: number };
}

interface Use {
  caster: string;
  name: string;
  tier: number;
  allotment: number | null;
  stand_in: boolean;
  hostile: boolean;
  area: number | null;
  spot: Point | null;
  targets: [id: string, state: "held" | "owed" | "waiting" | "far" | "unfigured"][];
}

type Activation = [id: string, segment: number, points: number, state: "done" | "now" | "later"];
type WarView = AnyView & { characters: Token[]; uses: Use[]; segments: string[]; schedule: Activation[] };

interface Foresight {
  forecast: { party: { wish: string; chance: number } | null } | null;
  panels: Panel[];
  unit: string;
  history: { move: number; round: number; chance: number }[];
  complete: boolean;
}

type Advice = {
  wish: string;
  stand_ins: boolean;
  moves: { commands: string[]; says: string; chance: number; reason: string }[];
};
type Balance = {
  wanted: number;
  chance: number;
  proposals: { changes: string[]; commands: string[]; chance: number }[];
};
type SavedScene = { name: string; title: string; rules: string; moves: number; state: string };

interface Home {
  campaign: string;
  games: Record<string, string>;
  scenes: SavedScene[];
  examples: { name: string; title: string; about: string; rules: string }[];
  roster: { rules: string; id: string; name: string; player: boolean; lasting: string[]; bonds: [string, string][] }[];
}

interface Seats {
  sharing: boolean;
  addresses: string[];
  seats: {
    seat: string;
    name: string;
    path: string;
    link: string;
    screens: number;
    qr: { size: number; path: string } | null;
  }[];
}

// What the pages are built from.

// biome-ignore lint/suspicious/noExplicitAny: an element takes attributes, listeners and styles alike
type Props = Record<string, any>;
type VNode = { tag: string; props: Props; children: (VNode | string)[] };
type Content = VNode | string | number | null | undefined | false | Content[];
