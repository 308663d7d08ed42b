// What passes between the page, its worker and Python.

/** A file, with its path from the top of what was given. It has no data if it could not be opened. */
type Member = { path: string; data: Blob | null };

/** A paste, a file or a folder. Its id changes whenever its content does. Those of one batch came together. */
type Source = { id: number; batch: number; path: string; members: Member[]; text?: string };

/** `state.py` says what each field means. */
type State = {
  tab?: string;
  record?: string | null;
  pick?: string | null;
  encoding?: string | null;
  purpose?: string | null;
  is_apart?: boolean;
  answers?: unknown[];
};

/** A kept folder: each file's text, by its name. */
type Files = Record<string, string>;

type Order = {
  job: "show" | "remember" | "forget" | "zip";
  sources: Source[];
  remembered: { version: string; files: Files };
  state: State;
  reply?: object | null;
};

/** Where a worker cannot read a Blob, it is sent the bytes. */
type Content = Blob | { size: number; bytes: Uint8Array } | null;
type Delivered = Map<number, { path: string; data: Content }[]>;
type Parts = { wasm: ArrayBuffer; stdlib: ArrayBuffer; files: ArrayBuffer; probe: Blob };

type Trouble = "stopped" | "memory" | "failed" | "too-old";
type News =
  | { is: "started"; canReadBlobs: boolean }
  | { is: "progress"; done: number; total: number }
  | { is: "answer"; value: unknown }
  | { is: "trouble"; kind: Trouble; detail: string };

/** `elements.py` makes these. */
type Drawing = {
  tag: string;
  classes: string[];
  children: (Drawing | string)[];
  action?: Action;
  verdict?: string | null;
  id?: string;
  dir?: string;
  is_open?: boolean;
  is_current?: boolean;
  meaning?: string;
  label?: string;
  line?: string;
  name?: string;
  value?: string;
  rows?: number;
};

type Handover = {
  does: "copy" | "download";
  text: string;
  advice: string[];
  file?: string;
  reply?: object | null;
  awaits_a_paste?: boolean;
};

type Action =
  | Handover
  | { does: "go"; changes: State }
  | { does: "reply"; reply: object }
  | { does: "undo"; click: number }
  | { does: "open"; record: string }
  | { does: "forget"; record: string; warning: string }
  | { does: "choose"; replacing?: string }
  | { does: "remove"; path: string }
  | { does: "print" };

type Shown = { screen: Drawing; state: State; zip_name: string | null } | { refusal: string };
type Saved = { files: Files; cards: Drawing[] };

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle>;
}

declare class FileReaderSync {
  readAsText(blob: Blob): string;
}

declare module "pyodide/pyodide.asm.mjs";
