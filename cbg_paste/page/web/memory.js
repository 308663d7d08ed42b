// What is remembered on this device: a kept folder's files, and a card for each record, as one value in IndexedDB.
//
// What a visit adds is stored at once, but stays open to change until `settle`. So Undo and Remove take it back, and a
// tab that is closed has lost nothing. Several tabs may be open, so each write starts from what is stored by then.

const DATABASE = "cbg-paste";
const STORE = "memory";
const KEY = "folder";

/** @typedef {Saved & { version: string }} Stored */

const newVersion = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * Returns the database, or null if there is none and none is to be made.
 * @param {boolean} mayCreate
 * @returns {Promise<IDBDatabase | null>}
 */
function openDatabase(mayCreate) {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () =>
      mayCreate ? request.result.createObjectStore(STORE) : request.transaction?.abort();
    request.onsuccess = () => resolve(request.result);
    request.onerror = (event) => {
      event.preventDefault();
      if (request.error?.name === "AbortError") resolve(null);
      else reject(request.error);
    };
  });
}

/**
 * Replaces the stored value in one transaction, and returns what is stored afterwards.
 * @param {(stored: Stored | undefined) => Stored | undefined} change
 * @param {boolean} [mayCreate]
 * @returns {Promise<Stored | undefined>}
 */
async function update(change, mayCreate = false) {
  const database = await openDatabase(mayCreate);
  if (!database) return undefined;
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    const reading = store.get(KEY);
    reading.onsuccess = () => {
      const stored = reading.result;
      const changed = change(stored);
      if (changed && changed !== stored) store.put(changed, KEY);
      transaction.oncomplete = () => resolve(changed);
    };
    transaction.onabort = () => reject(transaction.error);
    database.close(); // once the transaction is over
  });
}

/**
 * @param {Files} files
 * @param {string[]} names
 */
function without(files, names) {
  const rest = { ...files };
  for (const name of names) delete rest[name];
  return rest;
}

export class Memory {
  /** @type {Stored | undefined} */
  #stored;
  /** The names of the files that this visit added. @type {string[]} */
  #added = [];
  /** All the other files. Python reads them again only when the version changes. */
  settled = { version: "", files: /** @type {Files} */ ({}) };

  get isOn() {
    return this.#stored !== undefined;
  }

  get hasAdded() {
    return this.#added.length > 0;
  }

  get cards() {
    return this.#stored?.cards ?? [];
  }

  /** Reads what is stored, and returns whether that is news, as it is when another tab has written. */
  async refresh() {
    const stored = await update((same) => same);
    if (stored?.version === this.#stored?.version) return false;
    this.#take(stored);
    return true;
  }

  /** @param {Stored | undefined} stored */
  #take(stored) {
    this.#stored = stored;
    if (!stored) this.#added = [];
    this.settled = { version: stored ? newVersion() : "", files: without(stored?.files ?? {}, this.#added) };
  }

  async turnOn() {
    this.#take(await update((stored) => stored ?? { version: newVersion(), files: {}, cards: [] }, true));
  }

  /**
   * Stores what this visit adds, in place of what it had added before.
   * @param {Saved} saved
   */
  async add({ files, cards }) {
    let isNews = true;
    let added = this.#added;
    const stored = await update((before) => {
      if (!before) return undefined; // another tab has forgotten everything
      const others = without(before.files, this.#added);
      isNews = before.version !== this.#stored?.version;
      added = Object.keys(files).filter((name) => !(name in others));
      return { version: newVersion(), files: { ...others, ...files }, cards };
    });
    this.#added = added;
    if (isNews) this.#take(stored);
    else this.#stored = stored;
  }

  /** Makes what this visit added a part of the rest. */
  settle() {
    if (!this.hasAdded) return;
    this.#added = [];
    this.#take(this.#stored);
  }

  /**
   * Deletes each settled file that is not among those that are left.
   * @param {Saved} left
   */
  async forgetAllBut(left) {
    const gone = Object.keys(this.settled.files).filter((name) => !(name in left.files));
    const change = (/** @type {Stored | undefined} */ before) =>
      before && { version: newVersion(), files: without(before.files, gone), cards: left.cards };
    this.#take(await update(change));
  }

  async turnOff() {
    await new Promise((resolve, reject) => {
      Object.assign(indexedDB.deleteDatabase(DATABASE), { onsuccess: resolve, onerror: reject });
    });
    this.#take(undefined);
  }
}
