// The row that will be saved, and the buttons that save it. The fields are made once, so a reply never takes the focus.

const AS_EACH_ROW = "";
const SIMILARITY = ["ISS", "ISO"];
const KEY_ECHO_MS = 200;

function labelled(label, field, key) {
  return element("label", {}, element("span.caption", {}, label, key && element("kbd", {}, key)), field);
}

function options(select, choices) {
  redraw(select, choices, () => choices.map(([value, label]) => element("option", { value }, label)));
}

class Form {
  constructor(desk) {
    this.desk = desk;
    const text = (label, properties) => element("input", { ariaLabel: label, spellcheck: false, ...properties });
    const onSupport = () => this.typeSupport();
    this.fields = {
      relation: element("select", { ariaLabel: "Relation", onchange: () => this.typeRelation() }),
      swap: text("Term", { list: "terms", oninput: () => this.typeSwap() }),
      evidence: element("select", { ariaLabel: "Evidence code", onchange: () => this.typeCode() }),
      reference: text("Reference", { placeholder: "PMID", oninput: onSupport }),
      with_from: text("With/from", { oninput: onSupport }),
      note: element("textarea", { ariaLabel: "Note", rows: 1, oninput: () => this.typeNote() }),
    };
    for (const [name, field] of Object.entries(this.fields)) {
      field.onfocus = () => this.startTyping(name);
    }
    this.choices = element("select", { ariaLabel: "Other evidence", onchange: () => this.choose() });
    this.terms = element("datalist", { id: "terms" });
    this.verdict = element("p.verdict");
    this.buttons = element("div.buttons");
    this.reasons = element("div.buttons.reasons");
    this.needsFocus = true;
    const { relation, swap, evidence, reference, with_from, note } = this.fields;
    this.box = element(
      "section.form",
      { ariaLabel: "Your decision" },
      element(
        "div.annotation",
        {},
        labelled("Relation", relation),
        labelled("Term", swap, "S"),
        labelled("Evidence", evidence, "E"),
        labelled("Reference", reference),
        labelled("With/from", with_from),
        this.terms,
      ),
      this.verdict,
      element("div.noting", {}, note, this.choices),
      this.buttons,
      this.reasons,
    );
  }

  /**
   * The field that the curator is typing in. Only they end that, with a key or a click. A reload or a dialog may take
   * the focus away, and the rest of a note must not then be taken for decisions.
   */
  get typingIn() {
    const typing = tabMemory.get("typing");
    return typing?.row === this.desk.rows.handKey ? this.fields[typing.name] : null;
  }

  startTyping(name) {
    tabMemory.set("typing", { name, row: this.desk.rows.handKey });
  }

  focus(wanted) {
    const name = this.fields[wanted].disabled ? "note" : wanted;
    const field = this.fields[name];
    this.startTyping(name);
    field.focus();
    field.setSelectionRange?.(field.value.length, field.value.length);
  }

  /** Type a key at the end of a field that has lost the focus. */
  typeUnfocused(key) {
    const field = this.typingIn;
    if (!field.oninput) return;
    if (key === "Backspace") field.value = field.value.slice(0, -1);
    else if (key === "Enter") field.value += "\n";
    else if (key.length === 1) field.value += key;
    field.oninput();
    this.focus(tabMemory.get("typing").name);
  }

  leaveField() {
    const wasTyping = Boolean(this.typingIn);
    tabMemory.remove("typing");
    if (wasTyping) this.desk.saveNote();
  }

  endTyping() {
    this.box.getRootNode().activeElement?.blur?.();
    this.leaveField();
  }

  /** Whether a list was just changed with the mouse. It would keep the focus, and take the next key for a choice. */
  wasPicked(select) {
    return select.matches(":focus") && !(Date.now() - this.lastKeyTime < KEY_ECHO_MS);
  }

  typeNote() {
    this.desk.type({ note: this.fields.note.value });
  }

  typeSwap() {
    this.desk.type({ swap: this.fields.swap.value, relation: undefined });
  }

  typeRelation() {
    this.desk.type({ relation: this.fields.relation.value });
    if (this.wasPicked(this.fields.relation)) this.endTyping();
  }

  typeSupport() {
    const { evidence, reference, with_from } = this.fields;
    this.desk.type({ support: { evidence: evidence.value, reference: reference.value, with_from: with_from.value } });
  }

  /** A proposed source and its GO_REF belong to the proposed code, so they go with it. Typed text stays. */
  typeCode() {
    const { desk, fields } = this;
    if (fields.evidence.value === AS_EACH_ROW) return desk.type({ support: undefined });
    const stillFits = (offer) => SIMILARITY.includes(offer.evidence) && SIMILARITY.includes(fields.evidence.value);
    const proposed = desk.offeredFor(desk.rows.handKey).filter((offer) => !stillFits(offer));
    for (const name of ["reference", "with_from"]) {
      if (proposed.some((choice) => choice[name] === fields[name].value)) fields[name].value = "";
    }
    this.typeSupport();
    if (this.wasPicked(fields.evidence)) this.focus("reference");
  }

  choose() {
    const choice = this.desk.cards.get(this.desk.rows.handKey).choices[this.choices.value];
    this.choices.value = "";
    this.choices.blur();
    this.desk.type({ relation: choice.relation, support: evidenceOf(choice) });
  }

  /** Start the evidence from a paper. The code is for the curator to pick, having read it. */
  cite(reference) {
    this.desk.type({ support: { evidence: CODE_TO_CHOOSE, reference, with_from: "" } });
    this.focus("evidence");
  }

  act(label, key, look, action) {
    return keyButton(`button.${look}`, label, key, action);
  }

  drawButtons() {
    const { desk } = this;
    const count = desk.rows.isBulk ? desk.rows.ticks.size : 0;
    const all = count ? ` all ${count}` : "";
    redraw(this.buttons, count, () => [
      this.act(`Accept${all}`, "A", "primary", () => desk.decide("accept")),
      this.act(`Reject${all}`, "X", "", () => desk.decide("reject", "Other")),
      this.act(`Defer${all}`, "D", "", () => desk.decide("defer")),
      this.act(`Record a NOT${count ? ` for all ${count}` : ""}`, "", "", () => desk.decide("not")),
      this.act("Next", "J", "quiet", () => desk.move(1)),
      this.act("Back", "K", "quiet", () => desk.move(-1)),
      this.act("Undo", "U", "quiet", () => desk.undo()),
    ]);
    redraw(this.reasons, count, () => [
      element("span.caption", {}, `Reject${all} as`),
      desk.data.reasons.map((reason, index) =>
        this.act(reason, REASON_KEYS[index], "", () => desk.decide("reject", reason)),
      ),
    ]);
  }

  bulkValues() {
    const typed = this.desk.drafts.typed(BULK_KEY);
    const support = typed.support ?? { evidence: AS_EACH_ROW, reference: "", with_from: "" };
    return { note: typed.note ?? "", swap: "", relation: "", ...support };
  }

  bulkWords(values) {
    const { rows, drafts } = this.desk;
    const own = [...rows.ticks.keys()]
      .filter((key) => drafts.typed(key).support)
      .map((key) => rowLabel(rows.byKey.get(key)));
    const replaced =
      values.evidence && own.length ? ` This evidence replaces what you typed on ${own.join("; ")}.` : "";
    return `The keys and buttons now decide the ${rows.ticks.size} ticked rows. Each keeps its own note.${replaced}`;
  }

  drawVerdict(values, preview) {
    const { rows } = this.desk;
    const faults = preview?.faults ?? [];
    let words = values.basis;
    const isChanged = !rows.isBulk && rows.shown.standing.length > 0 && this.desk.drafts.records.has(rows.handKey);
    if (rows.isBulk) words = this.bulkWords(values);
    else if (values.swap && preview?.term)
      words = `Accepts ${preview.term} in place of the suggestion. ${values.basis}`;
    if (isChanged) words = `Your changes are not saved until you decide the row again. ${words}`;
    this.verdict.classList.toggle("unsaved", isChanged);
    let fault = faults.length ? `Cannot be accepted as it is. ${faults.join(" ")}` : "";
    if (values.evidence === CODE_TO_CHOOSE) fault = "Choose the evidence code for what the paper shows.";
    fault = this.desk.warning || fault;
    this.verdict.classList.toggle("fault", Boolean(fault));
    this.verdict.textContent = fault || words;
  }

  draw() {
    const { desk, fields } = this;
    const { hand, shown, isBulk } = desk.rows;
    this.drawButtons();
    this.box.classList.toggle("idle", !shown);
    if (!shown) return;
    const values = isBulk ? this.bulkValues() : desk.drafts.fields(hand, shown);
    const card = desk.cards.get(desk.rows.handKey);
    const preview = desk.currentPreview;
    const isEachRowsOwn = isBulk && values.evidence === AS_EACH_ROW;

    const relations = new Set([values.relation, ...(isBulk ? [] : (preview?.relations ?? []))]);
    options(
      fields.relation,
      [...relations].map((name) => [name, name || (isBulk ? "Each row's own" : "Default")]),
    );
    const codes = { ...(isBulk ? { [AS_EACH_ROW]: "" } : {}), [values.evidence]: "", ...desk.data.codes };
    options(
      fields.evidence,
      Object.keys(codes).map((code) => [code, code || "Each row's own"]),
    );
    for (const option of fields.evidence.options) option.title = codes[option.value];
    const choices = (isBulk || values.swap ? [] : (card?.choices ?? [])).map((choice, index) => [index, choice.label]);
    options(this.choices, [["", "Other evidence…"], ...choices]);
    const terms = values.swap ? (desk.preview?.matches ?? []) : (card?.alternatives ?? []);
    options(
      this.terms,
      terms.map((term) => [term.label, term.hint]),
    );

    for (const [name, field] of Object.entries(fields)) setValue(field, values[name]);
    fields.swap.placeholder = isBulk ? "Each row's own" : "As suggested. Type or pick another";
    fields.note.placeholder = isBulk ? "A note to add to each row" : "Note: N to write one, Esc to return to the keys";
    fields.swap.disabled = fields.relation.disabled = isBulk;
    fields.reference.disabled = fields.with_from.disabled = isEachRowsOwn;
    this.choices.disabled = !choices.length;
    this.drawVerdict(values, preview);
    if (this.needsFocus && this.typingIn) this.focus(tabMemory.get("typing").name);
    this.needsFocus = false;
  }
}
