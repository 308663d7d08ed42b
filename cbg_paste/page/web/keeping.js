// Keeps the device's memory in step with the visit, and shows in the side panel whether that has worked.
import { byId } from "./dom.js";
import { Memory } from "./memory.js";

/** @typedef {"off" | "saving" | "on" | "refused"} Status */

export class Keeper {
  memory = new Memory();
  /** @type {Status} */
  status = "off";
  #engine;
  #onCards;
  #lastSaved = "";
  #saves = 0;
  /** Each use of the memory waits for the one before it. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {import("./engine.js").Engine} engine
   * @param {(cards: Drawing[]) => void} onCards
   */
  constructor(engine, onCards) {
    this.#engine = engine;
    this.#onCards = onCards;
  }

  /**
   * Runs a task after those before it. If it fails, the panel says that nothing could be remembered.
   * @template Value
   * @param {() => Promise<Value> | Value} task
   * @returns {Promise<Value | undefined>}
   */
  #inTurn(task) {
    const done = this.#queue.then(task).catch(() => {
      this.#lastSaved = "";
      this.#show("refused");
      return undefined;
    });
    this.#queue = done;
    return done;
  }

  /** @param {Status} [status] */
  #show(status = this.memory.isOn ? "on" : "off") {
    this.status = status;
    document.body.dataset.memory = status;
    byId("forget-all").hidden = !this.memory.isOn;
    if (status !== "saving") this.#onCards(this.memory.cards);
  }

  /** Returns whether the memory has changed. A browser that refuses storage remembers nothing, which is no fault. */
  refresh() {
    return this.#inTurn(async () => {
      const isNews = await this.memory.refresh().catch(() => false);
      if (isNews) this.#show();
      return isNews;
    });
  }

  turnOn() {
    return this.#inTurn(() => this.memory.turnOn());
  }

  /**
   * Remembers a visit, unless it is as it was when it was last remembered.
   * @param {Source[]} sources
   * @param {State} state
   */
  save(sources, state) {
    const mine = ++this.#saves;
    if (this.memory.isOn) this.#show("saving");
    return this.#inTurn(async () => {
      const { memory } = this;
      if (!memory.isOn) return;
      const key = JSON.stringify([sources.map((one) => one.id), { ...state, tab: null }, memory.settled.version]);
      const hasSomething = sources.length || state.answers?.length || state.pick || memory.hasAdded;
      if (hasSomething && key !== this.#lastSaved) {
        const saved = await this.#engine.ask({ job: "remember", sources, remembered: memory.settled, state });
        await memory.add(JSON.parse(saved));
      }
      this.#lastSaved = key;
      if (mine === this.#saves) this.#show();
    });
  }

  /** Puts what has been saved beyond Undo and Remove, and returns whether all of it was saved. */
  settle() {
    return this.#inTurn(() => {
      this.memory.settle();
      return this.memory.isOn && this.status !== "refused";
    });
  }

  /** @param {string} record */
  forget(record) {
    return this.#inTurn(async () => {
      const left = await this.#engine.ask({
        job: "forget",
        sources: [],
        remembered: this.memory.settled,
        state: { record },
      });
      await this.memory.forgetAllBut(JSON.parse(left));
      this.#show();
    });
  }

  turnOff() {
    return this.#inTurn(async () => {
      await this.memory.turnOff();
      this.#show();
    });
  }
}
