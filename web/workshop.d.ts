// What the workshop's routes give. docs/api.md says what each part means.

// biome-ignore lint/suspicious/noExplicitAny: a file being edited can hold anything anywhere
type Written = any;
type Path = (string | number)[];
type Change = { path: Path; value: Written };
type Fault = { message: string; line: number | null; path: Path };

/** The part of JSON Schema that the games use. */
interface Shape {
  $ref?: string;
  $defs?: Record<string, Shape>;
  type?: string;
  title?: string;
  description?: string;
  default?: Written;
  enum?: string[];
  anyOf?: Shape[];
  items?: Shape;
  maxItems?: number;
  minimum?: number;
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | false;
  "x-ref"?: string;
  "x-group"?: string;
  "x-multiline"?: boolean;
}

interface Sheet {
  file: string;
  path: string;
  pack: boolean;
  text: string;
  revision: string;
  played: number | null;
  rules: string | null;
  schema: Shape | null;
  values: Written;
  state: Written;
  view: IntrigueView | WarView | null;
  library: Record<string, Record<string, Written>>;
  packs: [name: string, title: string | null][];
  roster: { id: string; name: string; player: boolean }[];
  faults: Fault[];
  summary?: string;
}

type PreparedFile = { file: string; pack: boolean; rules: string | null; title: string };
type Prepared = { folder: string; files: PreparedFile[] };
type Outcome = { party: { wish: string; chance: number }; length: string; panels: Panel[] };
type Imported = { id: string; name: string; player: boolean; taken: string; remarks: string[] };
