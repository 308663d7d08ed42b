// The list of what was given. It lives here and not in the worker, so no failure there can lose it.
import { byId, fill, inBatches, inside, make, template } from "./dom.js";
import { download } from "./handing.js";

const SAMPLE = "Made-up sample";

export class Sources {
  /** @type {Source[]} */
  all = [];
  #ids = 0;
  #pastes = 0;

  /**
   * @param {string} plain
   * @param {string} html the copy's other side, if it has one. Both go into one text, which `copies.py` unpacks.
   */
  addPaste(plain, html) {
    const text = html ? JSON.stringify({ format: "cbg-paste copy", plain, html }) : plain;
    this.remove([SAMPLE]);
    if (!this.all.some((source) => source.text === text)) this.#addText(text, this.#unused(`Paste ${++this.#pastes}`));
  }

  /**
   * The sample goes when anything real comes, so that it is never mixed into a person's record.
   * @param {string} text
   */
  addSample(text) {
    if (!this.all.length) this.#addText(text, SAMPLE);
  }

  /**
   * @param {string} text
   * @param {string} path
   */
  #addText(text, path) {
    this.all.push({ id: ++this.#ids, path, text, members: [{ path, data: new Blob([text]) }] });
  }

  /** @param {Member[]} members of any number of files and folders */
  addFiles(members) {
    this.remove([SAMPLE]);
    /** @type {Map<string, Member[]>} */
    const tops = new Map();
    for (const member of members) {
      const top = member.path.split("/")[0];
      if (!tops.get(top)?.push(member)) tops.set(top, [member]);
    }
    for (const [top, own] of tops) {
      const path = this.#unused(top);
      const moved = own.map((member) => ({ ...member, path: path + member.path.slice(top.length) }));
      this.all.push({ id: ++this.#ids, path, members: moved });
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

  /** @param {string[]} paths */
  remove(paths) {
    this.all = this.all.filter((source) => !paths.includes(source.path));
    if (!this.all.length) this.#pastes = 0;
  }

  /** New ids, by which the worker knows to read them anew. */
  renew() {
    for (const source of this.all) source.id = ++this.#ids;
  }

  forTheWorker() {
    const having = (/** @type {boolean} */ isText) =>
      this.all.filter((one) => "text" in one === isText).map(({ id, path, members }) => ({ id, path, members }));
    return { files: having(false), pastes: having(true) };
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
  remove.onclick = () => onRemove(path);
  if (text === undefined) save.remove();
  else save.onclick = () => download(`${path}.txt`, text);
  return row;
}

/** @param {number} bytes */
export function inUnits(bytes) {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
