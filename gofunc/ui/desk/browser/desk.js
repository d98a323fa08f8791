// What a curator can do at the desk. Each act changes the browser's state at once, and the courier tells the server.

const MOST_OWN_STEPS = 500;
const CARDS_AHEAD = 3;
const MOST_CARDS = 200;
const VERBS = { accept: "Accept", reject: "Reject", defer: "Defer", not: "NOT" };

function rowLabel(row) {
  return `${row.symbol} → ${row.name}`;
}

class Desk {
  constructor(onChange, onNewList) {
    this.draw = onChange;
    this.onNewList = onNewList;
    this.polls = true;
    this.courier = new Courier(this);
    this.cards = new Map();
    this.message = "";
    this.preview = null;
  }

  // Talking to the server

  receive(component) {
    const data = component.data;
    const messages = this.courier.receive(component);
    if (data.run !== this.data?.run) this.cards.clear();
    if (data.project !== this.data?.project) this.drafts = new Drafts(data.project);
    this.data = data;
    if (data.view !== this.rows?.view) this.openView();
    if (data.missing.includes(this.rows.handKey)) {
      messages.push("This run's release or ontology does not have that gene and term.");
      this.rows.take(null);
    }
    data.missing.forEach((key) => this.rows.ticks.delete(key));
    this.rows.receive(data);
    for (const card of data.cards) this.cards.set(keyOf(card), card);
    for (const key of [...this.cards.keys()].slice(0, -MOST_CARDS)) this.cards.delete(key);
    if (data.preview) this.takePreview(data.preview);
    if (messages.length) this.message = messages.at(-1);
    this.changed();
  }

  openView() {
    const { view, project } = this.data;
    const before = this.rows;
    const left = tabMemory.get(`place:${view}`) ?? { hand: null, worked: [], ticks: [], isAtEnd: false };
    const rows = new Rows(view, project, () => this.ownSteps);
    Object.assign(rows, {
      handKey: left.hand,
      shownBefore: left.shown,
      worked: left.worked,
      ticks: new Map(left.ticks),
      trail: this.data.learns ? new Trail(left.trail) : null,
    });
    this.isAtEnd = left.isAtEnd;
    if (before?.project === project && tabMemory.get("typing")?.row === before.handKey) {
      // The row stays for as long as the curator is typing on it.
      const { handKey, shown, ticks, byKey } = before;
      Object.assign(rows, { handKey, shown, ticks, byKey });
      rows.trail?.pin([handKey], left.hand);
      this.isAtEnd = false;
    }
    this.rows = rows;
    this.message = "";
    this.onNewList();
  }

  takePreview(preview) {
    this.preview = preview;
    if (preview.proposal) this.drafts.proposals.set(`${preview.gene}\t${preview.swap}`, preview.proposal);
  }

  get missingCards() {
    const { rows } = this;
    if (!rows.hand) return [];
    if (!this.cards.has(rows.handKey)) return [rows.handKey];
    const ahead = rows.list.slice(rows.position + 1).filter((row) => rows.isOpen(row) || !rows.isOpen(rows.hand));
    return ahead
      .slice(0, CARDS_AHEAD)
      .map(keyOf)
      .filter((key) => !this.cards.has(key))
      .slice(0, 1);
  }

  /** The acceptance that the form holds, for the server to check while the curator types. */
  get toPreview() {
    if (!this.rows.shown) return null;
    const draft = this.draftOn(this.rows.handKey, this.rows.shown, "accept", "");
    const { gene, term, swap, relation, evidence, reference, with_from } = draft;
    const checked = { gene, term, decision: "accept", swap, relation, evidence, reference, with_from };
    return { id: JSON.stringify(checked), draft: checked };
  }

  get currentPreview() {
    return this.preview && this.preview.id === this.toPreview?.id ? this.preview : null;
  }

  isHungry() {
    const { rows, data } = this;
    const lacksPreview = rows.shown !== null && !this.currentPreview;
    const graphIsStale = data.followsHand && data.anchor !== rows.handKey;
    const isBehind = graphIsStale || data.isLearning || data.curator !== this.curator;
    return rows.isRunningOut || this.missingCards.length > 0 || lacksPreview || isBehind;
  }

  wants() {
    const { view, handKey, heldKeys, trail } = this.rows;
    const cards = this.missingCards;
    const pinned = { trail: trail?.keys, trail_version: trail?.version };
    return { view, curator: this.curator, anchor: handKey, held: heldKeys, ...pinned, cards, preview: this.toPreview };
  }

  changed() {
    const { view, handKey, worked, ticks, trail } = this.rows;
    const shown = this.rows.shown ?? this.rows.shownBefore;
    const place = { hand: handKey, shown, worked, ticks: [...ticks], trail: trail?.keys, isAtEnd: this.isAtEnd };
    tabMemory.set(`place:${view}`, place);
    this.draw();
    this.courier.sendIfNeeded();
  }

  // The curator and their steps

  get curator() {
    return this.data.login || rememberedName().trim();
  }

  /** What this tab has done in the project, oldest first, whether or not it was saved. */
  get ownSteps() {
    return tabMemory.get(`steps:${this.data.project}`) ?? [];
  }

  submit(step, keys, typed = []) {
    const { project, run } = this.data;
    const whole = { drafts: [], undoes: "", ...step, id: newStepId(), made: nextMoment(), project, run, typed };
    whole.curator = this.curator;
    waitingSteps.set(whole.id, whole);
    const own = { id: whole.id, curator: whole.curator, undoes: whole.undoes, keys, typed };
    tabMemory.set(`steps:${project}`, [...this.ownSteps, own].slice(-MOST_OWN_STEPS));
    this.rows.readWaiting();
    this.rows.keepListed(keys.filter((key) => this.rows.byKey.has(key)));
  }

  /** Say something under the list, or warn beside the form. */
  tell(message, warning = "") {
    this.message = message;
    this.warning = warning;
    this.changed();
  }

  // Moving

  take(key) {
    this.rows.take(key);
    this.isAtEnd = false;
    this.tell("");
  }

  move(distance) {
    this.rows.move(distance);
    this.isAtEnd = false;
    this.tell("");
  }

  tick(key) {
    this.rows.toggleTick(key);
    this.isAtEnd = false;
    this.tell("");
  }

  clearTicks() {
    this.rows.ticks.clear();
    this.changed();
  }

  // Typing

  get formKey() {
    return this.rows.isBulk ? BULK_KEY : this.rows.handKey;
  }

  type(changes) {
    const { hand, shown, isBulk } = this.rows;
    const base = isBulk ? { note: "" } : this.drafts.base(hand, shown);
    for (const name of ["note", "swap"]) {
      if (name in changes && changes[name] === base[name]) changes[name] = undefined;
    }
    this.drafts.type(this.formKey, isBulk ? "The ticked rows" : rowLabel(hand), changes);
    this.tell("");
  }

  discardTyped(key) {
    this.drafts.discard(key);
    this.changed();
  }

  /** A new note on one's own decision is saved as soon as the field is left. */
  saveNote() {
    const { handKey, hand, shown, isBulk } = this.rows;
    const old = shown?.standing.at(-1);
    const typed = this.drafts.typed(handKey);
    const isOnlyNote = Object.keys(typed).join() === "note";
    if (isBulk || !old || old.curator !== this.curator || !isOnlyNote) return;
    this.submitDrafts(new Map([[handKey, shown]]), old.decision, old.reason);
    this.rows.take(handKey);
    this.tell(`The note on ${rowLabel(hand)} was changed.`);
  }

  // Deciding

  draftOn(key, shown, decision, reason) {
    const row = this.rows.byKey.get(key);
    const shared = this.rows.isBulk ? this.drafts.typed(BULK_KEY) : {};
    const { basis, ...fields } = this.drafts.fields(row, shown, shared);
    const seen = this.rows.seen(key, shown);
    fields.note = fields.note.trim();
    return { gene: row.gene, term: row.term, label: rowLabel(row), rank: row.rank, seen, decision, reason, ...fields };
  }

  submitDrafts(shownByKey, decision, reason) {
    const drafts = [...shownByKey].map(([key, shown]) => this.draftOn(key, shown, decision, reason));
    const typedKeys = [...shownByKey.keys(), ...(shownByKey.size > 1 ? [BULK_KEY] : [])];
    const typed = typedKeys.map((key) => this.drafts.records.get(key)).filter(Boolean);
    this.submit({ drafts }, [...new Set([...shownByKey.keys(), ...drafts.map(landingKey)])], typed);
    for (const { key, label, fields } of typed) {
      this.drafts.discard(key);
      // Only an annotation has a place for these, so they stay on the row.
      const { note, ...unused } = fields;
      if (!ANNOTATING.includes(decision) && key !== BULK_KEY) this.drafts.type(key, label, unused);
    }
  }

  /** Why a decision cannot be made now, or an empty string. */
  get obstacle() {
    if (!this.curator) return "give your name first";
    if (!this.rows.shown) return "there was no row on the screen";
    return this.isAtEnd ? "the list had ended; pick a row to decide it again" : "";
  }

  /** The evidence that is offered for accepting a row. */
  offeredFor(key) {
    return [this.rows.byKey.get(key).proposal, ...(this.cards.get(key)?.choices ?? [])];
  }

  /** What a row's form still needs from the curator before a decision, or an empty string. */
  lackOf(key, shown, decision) {
    const draft = this.draftOn(key, shown, decision, "");
    if (ANNOTATING.includes(decision) && draft.evidence === CODE_TO_CHOOSE) return "Choose the evidence code first.";
    if (decision !== "not" || shown.standing.at(-1)?.decision === "not") return "";
    const citesSupporter = this.offeredFor(key).some((offer) => offer.with_from && offer.with_from === draft.with_from);
    return draft.isOwnEvidence && !citesSupporter
      ? ""
      : "A NOT needs its own evidence: choose the code and give the paper.";
  }

  decide(decision, reason = "") {
    const { rows } = this;
    if (this.obstacle) return this.tell(`Nothing was decided: ${this.obstacle}.`);
    const shownByKey = rows.isBulk ? new Map(rows.ticks) : new Map([[rows.handKey, rows.shown]]);
    const lack = [...shownByKey].map(([key, shown]) => this.lackOf(key, shown, decision)).find(Boolean);
    if (lack) return this.tell("", `Nothing was decided. ${lack}`);
    const wasOpen = !rows.shown.standing.length;
    const dropsEvidence = rows.isBulk && this.drafts.typed(BULK_KEY).support && !ANNOTATING.includes(decision);
    this.submitDrafts(shownByKey, decision, reason);
    for (const key of shownByKey.keys()) rows.ticks.delete(key);
    this.isAtEnd = !rows.moveOn(wasOpen);
    this.tell(dropsEvidence ? "The evidence was not saved, as only an acceptance or a NOT has any." : "");
  }

  /** The curator's latest step that is not undone: this tab's, or else one that the server lists. */
  get lastStep() {
    const own = this.ownSteps;
    const undone = new Set(own.map((step) => step.undoes));
    const earlier = this.data.curator === this.curator ? this.data.undoable : [];
    const mine = own.filter((step) => !step.undoes && step.curator === this.curator).reverse();
    return [...mine, ...earlier].find((step) => !undone.has(step.id));
  }

  undo(step = this.lastStep) {
    if (!this.curator || !step) return this.tell("There is nothing of yours to undo.");
    this.submit({ undoes: step.id }, step.keys);
    this.retype(step.typed ?? []);
    this.take(step.keys[0]);
  }

  /** Take back the decisions that a word made when it was typed outside the note. */
  undoBurst(stray) {
    const undone = new Set(this.ownSteps.map((step) => step.undoes));
    const steps = this.ownSteps.filter((step) => stray.decidedBefore.includes(step.id) && !undone.has(step.id));
    steps.reverse().forEach((step) => this.undo(step));
    this.clearTicks();
    this.dismiss(stray);
  }

  /** Put text back on its rows. A note that has been typed there since is kept too. */
  retype(records) {
    for (const { key, label, fields } of records) {
      const since = this.drafts.typed(key);
      const note = [...new Set([fields.note, since.note])].filter(Boolean).join("\n") || undefined;
      this.drafts.type(key, label, { ...fields, ...since, note });
    }
  }

  // Steps that the server refused

  /** Send a step again, now that the curator has read the decisions that stood in its way. */
  insist(step) {
    const read = step.unseen.map((decision) => decision.mark);
    const drafts = step.drafts.map((draft) => ({ ...draft, seen: [...draft.seen, ...read] }));
    this.submit({ drafts }, [...new Set([...drafts.map(keyOf), ...drafts.map(landingKey)])], step.typed);
    this.dismiss(step);
    if (drafts.some((draft) => keyOf(draft) === this.rows.handKey)) this.take(this.rows.handKey);
  }

  reopen(step) {
    const keys = step.drafts.map(keyOf);
    this.retype(step.typed);
    this.rows.ticks.clear();
    if (keys.length > 1) keys.forEach((key) => this.rows.toggleTick(key));
    this.dismiss(step);
    this.take(keys[0]);
  }

  dismiss(step) {
    refusedSteps.remove(step.id);
    const others = this.ownSteps.filter((own) => own.id !== step.id);
    tabMemory.set(`steps:${this.data.project}`, others);
    this.changed();
  }
}
