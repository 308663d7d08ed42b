// The list of what was given. It lives here and not in the worker, so no failure there can lose it.
import { byId, fill, inBatches, inside, make, onPress, template } from "./dom.js";
import { download } from "./handing.js";

const SAMPLE = "Made-up sample";

export class Sources {
  /** The list is replaced and never changed, so Undo only has to keep the old one. @type {Source[]} */
  all = [];
  #ids = 0;
  #pastes = 0;

  get isTheSample() {
    return this.all.some((source) => source.path === SAMPLE && "text" in source);
  }

  get hasPastes() {
    return !this.isTheSample && this.all.some((source) => "text" in source);
  }

  /**
   * Adds a paste. If an earlier one is the same, returns that instead.
   * @param {string} plain
   * @param {string} html the copy's other side, if it has one. Both go into one text, which `copies.py` unpacks.
   */
  addPaste(plain, html) {
    const text = html ? JSON.stringify({ format: "cbg-paste copy", plain, html }) : plain;
    const earlier = this.all.find((source) => source.text === text);
    if (!this.hasPastes) this.#pastes = 0;
    if (!earlier) this.#addText(text, this.#unused(`Paste ${++this.#pastes}`));
    return earlier;
  }

  /** @param {string} text */
  addSample(text) {
    this.#addText(text, SAMPLE);
  }

  /**
   * @param {string} text
   * @param {string} path
   */
  #addText(text, path) {
    const id = ++this.#ids;
    this.all = [...this.all, { id, batch: id, path, text, members: [{ path, data: new Blob([text]) }] }];
  }

  /** @param {Member[]} members of any number of files and folders */
  addFiles(members) {
    const batch = ++this.#ids;
    /** @type {Map<string, Member[]>} */
    const tops = new Map();
    for (const member of members) {
      const top = member.path.split("/")[0];
      if (!tops.get(top)?.push(member)) tops.set(top, [member]);
    }
    for (const [top, own] of tops) {
      const path = this.#unused(top);
      const moved = own.map((member) => ({ ...member, path: path + member.path.slice(top.length) }));
      this.all = [...this.all, { id: ++this.#ids, batch, path, members: moved }];
    }
  }

  /**
   * A name can tell what a file is, so a second file of one name keeps it, in a folder of its own.
   * @param {string} name
   */
  #unused(name) {
    const taken = new Set(this.all.map((source) => source.path.split("/")[0]));
    let path = name;
    for (let number = 2; taken.has(path.split("/")[0]); number++) path = `(${number})/${name}`;
    return path;
  }

  /**
   * Returns whether this is a file that was given, by itself or in a folder. One inside a zip is not.
   * @param {string} path
   */
  has(path) {
    return this.all.some((source) => source.members.some((member) => member.path === path));
  }

  /**
   * Removes a source, or one file of a folder. For a file inside a zip, it removes the zip. Returns what went.
   * @param {string} path
   */
  remove(path) {
    const paths = this.all.flatMap((source) => [source.path, ...source.members.map((member) => member.path)]);
    const holders = paths.filter((other) => path.startsWith(other));
    const going = holders.reduce((longest, other) => (other.length > longest.length ? other : longest), "");
    this.all = this.all.flatMap((source) => {
      const members = source.members.filter((member) => member.path !== going);
      if (source.path === going || !members.length) return [];
      return members.length < source.members.length ? { ...source, id: ++this.#ids, members } : source;
    });
    return going || path;
  }

  /** @param {(path: string) => void} onRemove */
  draw(onRemove) {
    const rows = inBatches(make("ul"), this.all, (source) => drawSource(source, onRemove), 20);
    fill(byId("sources"), rows);
  }
}

/**
 * @param {Source} source
 * @param {(path: string) => void} onRemove
 */
function drawSource({ path, members, text }, onRemove) {
  const row = template("source");
  const size = members.reduce((sum, member) => sum + (member.data?.size ?? 0), 0);
  const [save, remove] = row.querySelectorAll("button");
  inside(row, "b").append(path);
  inside(row, "small").append(
    members.length > 1 ? `${members.length.toLocaleString("en")} files, ` : "",
    inUnits(size),
  );
  for (const button of [save, remove]) button.setAttribute("aria-label", `${button.textContent} ${path}`);
  onPress(remove, () => onRemove(path));
  if (text === undefined) save.remove();
  else onPress(save, () => download(`${path} - ${today()}.txt`, text));
  return row;
}

/** Returns the day as 2026-10-08, which is how Sweden writes it. */
const today = () => new Date().toLocaleDateString("sv");

/** @param {number} bytes */
export function inUnits(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
