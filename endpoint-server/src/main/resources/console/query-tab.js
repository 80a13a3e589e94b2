// One query tab: its editor and draft, its session and database, and the results of its last run.

import { post } from "./api.js";
import { badge, copyButton, el, note } from "./dom.js";
import { createEditor, markLines, textToRun } from "./editor.js";
import { duration } from "./format.js";
import { address } from "./place.js";
import { run } from "./run.js";
import { forgetTab, remember, saveTab } from "./store.js";

const LOST =
  "This tab's session has ended. Its open transaction, if any, was rolled back, and its #temp tables, SET options and EXECUTE AS are gone. The next run starts a new session.";

export class QueryTab {
  hasTransaction = false;
  #running = null;
  #shown = new AbortController();
  #chartChoices = new Map();
  #status = el("span.status.muted", { role: "status" }, "F5 runs the selection, or else everything.");
  #session = el("span.session.toolbar");
  #lost = el("p.note.warning.lost", { role: "alert", hidden: true });
  #unsaved = el("span.warning");
  #output = el("div.stack", {}, note("Results appear here."));
  #buttons = {
    run: el("button.primary", { onclick: () => this.run(), title: "F5 or Ctrl+Enter" }, "Run"),
    plan: el("button", { onclick: () => this.run(true), title: "Shows the plan, and runs no query" }, "Plan"),
    cancel: el("button", { onclick: () => this.#running.abort(), disabled: true }, "Cancel"),
  };

  /** @param saved `{id, number, database, sql}`, and what `#save` adds */
  constructor(saved, onChange) {
    Object.assign(this, { saved, onChange });
    const frame = el("div.editor");
    if (saved.height) frame.style.height = saved.height;
    const link = () => ({
      "text/plain": new URL(address("query", saved.database, this.editor.getValue()), location).href,
    });
    const tools = [
      ...Object.values(this.#buttons),
      copyButton("Copy link", link),
      this.#status,
      this.#unsaved,
      this.#session,
    ];
    const window = el("section.card", {}, frame, el("div.toolbar.padded", {}, ...tools), this.#lost);
    this.element = el("div.stack.query-tab", { role: "tabpanel" }, window, this.#output);
    this.editor = createEditor(
      frame,
      saved.sql,
      () => this.run(),
      () => saved.database,
    );
    this.editor.on("changes", () => {
      const sql = this.editor.getValue();
      if (sql !== saved.sql) this.#save({ sql });
    });
    frame.onpointerup = () => this.#save({ height: frame.style.height });
    this.#save({});
  }

  get isRunning() {
    return this.#running !== null;
  }

  useDatabase(database) {
    this.#save({ database });
  }

  /** Takes over another window's changes, which the next save here would otherwise undo. */
  follow(changes) {
    Object.assign(this.saved, changes);
    if ("sql" in changes) this.editor.setValue(changes.sql);
    this.#showSession();
  }

  async run(asPlan = false) {
    const sql = textToRun(this.editor);
    if (this.#running) return;
    if (!sql.trim()) return void (this.#status.textContent = "There is nothing to run.");
    const start = performance.now();
    const show = (word) => (this.#status.textContent = `${word} · ${duration(performance.now() - start)}`);
    const clock = setInterval(show, 500, "Running");
    const { database } = this.saved;
    this.#setRunning(new AbortController());
    show("Running");
    this.#lost.hidden = true;
    markLines(this.editor, []);
    this.#shown.abort();
    this.#shown = new AbortController();

    const view = {
      asPlan,
      signal: this.#shown.signal,
      chartChoices: this.#chartChoices,
      onEvent: (event) => this.#hear(event),
    };
    const { verdict, errorLines, isLost } = await run(
      this.saved,
      { sql, database },
      this.#output,
      this.#running.signal,
      view,
    );
    if (isLost) this.#lose("Nothing was run. ");
    else if (verdict !== "Done") await this.checkSession();
    if (!asPlan && !isLost) remember({ sql: sql.trim(), database, verdict, time: Date.now() });
    markLines(this.editor, errorLines);
    clearInterval(clock);
    show(verdict);
    this.#setRunning(null);
  }

  /** Asks whether the session is still there, as after a reload. */
  async checkSession() {
    const { id, session } = this.saved;
    if (!session) return;
    const asking = post(`tabs/${id}/state?background&session=${session}`).then((reply) => reply.json());
    const state = await asking.catch(() => null);
    if (state === null || session !== this.saved.session) return;
    if (state.isLost) this.#lose("");
    else this.#hear(state);
  }

  close() {
    this.#running?.abort();
    this.#shown.abort();
    this.isClosed = true;
    forgetTab(this.saved.id);
    this.element.remove();
    if (this.saved.session) post(`tabs/${this.saved.id}/close`).catch(() => {});
  }

  #hear(event) {
    if (event.type === "session") this.#save({ session: event.key, spid: event.id });
    if (event.type === "database") this.#save({ database: event.name });
    this.hasTransaction = event.hasTransaction ?? this.hasTransaction;
    this.#showSession();
  }

  #lose(prefix) {
    Object.assign(this.#lost, { hidden: false, textContent: prefix + LOST });
    this.hasTransaction = false;
    this.#save({ session: "" });
    this.#showSession();
  }

  #showSession() {
    const name = this.saved.session ? [el("span.muted", {}, `Session ${this.saved.spid}`)] : [];
    this.#session.replaceChildren(...(this.hasTransaction ? [badge("Open transaction")] : []), ...name);
    this.onChange();
  }

  #setRunning(controller) {
    this.#running = controller;
    this.#buttons.run.disabled = this.#buttons.plan.disabled = this.isRunning;
    this.#buttons.cancel.disabled = !this.isRunning;
    this.onChange();
  }

  #save(changes) {
    Object.assign(this.saved, changes);
    if (!this.isClosed) this.#unsaved.textContent = saveTab(this.saved);
  }
}
