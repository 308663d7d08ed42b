// What passes between the page, its worker and `desk.py`.

/** Which screen to show. Python makes these, and the page only sends them back. */
type Step = { scope?: string | null; [field: string]: unknown };

type Span = { text: string; tone: string | null; meaning: string | null };
type Item =
  | { is: "line"; indent: number; marker: string; spans: Span[] }
  | { is: "table"; rows: Span[][][] }
  | { is: "excerpt"; number: number; before: string; after: string };
type Section = { name: string; title: string; items: Item[]; lane?: "on" | "beside" };

type Handover = { does: "copy" | "download"; text: string; file: string | null; advice: string[] };
type Offer = { label: string; hint: Span[]; loses: string } & (
  | Handover
  | { does: "go" | "ask-scope"; step: Step }
  | { does: "choose" | "remove"; paths: string[] }
  | { does: "keep"; file: string }
  | { does: "retry" | "nothing" }
);

type Project = {
  title: string;
  word: Span;
  sentence: string;
  chats: { title: string; facts: string; button: Offer | null }[];
  button: Offer;
};

type Shown = {
  command: string;
  verdict: string | null;
  word: Span;
  sentence: Span[];
  tabs: { label: string; step: Step; is_current: boolean }[];
  choices: Offer[];
  after_a_paste: Step;
  keep: Offer | null;
  main: Offer[];
  others: Offer[];
  projects: Project[];
  question: string | null;
  said: Section | null;
  talk: { who: string; text: string }[];
  preview: string | null;
  sections: Section[];
};

/** A paste, a file or a folder. A member with no data is one that the browser would not open. */
type Member = { path: string; data: Blob | null };
type Source = { id: number; path: string; members: Member[]; text?: string };

type Order = { job: "show" | "keep"; files: Source[]; pastes: Source[]; step: Step };
type Parts = Record<"wasm" | "stdlib" | "files", Blob>;
type Trouble = "too-old" | "memory" | "failed" | "stopped";
type News =
  | { is: "progress"; done: number; total: number }
  | { is: "answer"; value: string | Uint8Array<ArrayBuffer> }
  | { is: "trouble"; kind: Trouble; detail: string };

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle>;
}

declare module "pyodide/pyodide.asm.mjs";
