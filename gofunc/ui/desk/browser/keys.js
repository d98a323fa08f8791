// The keyboard. A key either acts on the row that is on the screen, or is reported with the reason why it did not.

const REASON_KEYS = "1234567890";
const PAGE = 12;
const PAUSE_MS = 800; // once a key has gone astray, those after it are out of step until the curator stops typing
const FIELDS = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=listbox]";
const MOVES = { j: 1, k: -1, arrowdown: 1, arrowup: -1, pagedown: PAGE, pageup: -PAGE };

function endsTyping(event) {
  return event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
}

class Keys {
  constructor(desk, form) {
    this.desk = desk;
    this.form = form;
    this.stray = null;
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    window.addEventListener("keydown", (event) => this.onKey(event), options);
    window.addEventListener("click", (event) => this.onClick(event), options);
  }

  stop() {
    this.listening.abort();
    tabMemory.remove("typing");
  }

  /** A click outside the form's fields ends the typing, before it does anything else. */
  onClick(event) {
    const isInField = event.composedPath().some((part) => part.matches?.(".form :is(label, textarea)"));
    if (!isInField && this.form.typingIn) this.form.endTyping();
  }

  /** What a key does to the row in hand. */
  actOf(key) {
    const { desk, form } = this;
    const reason = desk.data.reasons[REASON_KEYS.indexOf(key)];
    if (reason) return () => desk.decide("reject", reason);
    return {
      a: () => desk.decide("accept"),
      x: () => desk.decide("reject", "Other"),
      d: () => desk.decide("defer"),
      n: () => form.focus("note"),
      e: () => form.focus("evidence"),
      s: () => form.focus("swap"),
      " ": () => desk.tick(desk.rows.handKey),
    }[key];
  }

  onKey(event) {
    const target = event.composedPath()[0];
    if (target.closest?.(FIELDS)) return this.onFieldKey(event, target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (this.form.typingIn && this.desk.rows.shown) return this.onKeyOfLostField(event);
    const key = event.key.toLowerCase();
    const pressesButton = key === " " && target.closest?.("button, summary, a, input");
    if (pressesButton || (key.length > 1 && !(key in MOVES))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat || key in MOVES) this.press(event.key);
  }

  onFieldKey(event, field) {
    const isOurs = field.getRootNode() instanceof ShadowRoot;
    if (isOurs) event.stopImmediatePropagation(); // or Streamlit would take R and C for its own shortcuts
    if (event.isComposing) return;
    if (event.key === "Tab") tabMemory.remove("typing");
    if (event.key === "Escape" && !isOurs) field.blur();
    if (isOurs && endsTyping(event)) {
      event.preventDefault();
      this.form.endTyping();
    }
  }

  onKeyOfLostField(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (endsTyping(event)) this.form.endTyping();
    else this.form.typeUnfocused(event.key);
  }

  press(typed) {
    const { desk } = this;
    const key = typed.toLowerCase();
    const act = this.actOf(key);
    if (this.stray && Date.now() - this.stray.made < PAUSE_MS) return this.report(typed);
    if (key in MOVES && desk.rows.shown) return desk.move(MOVES[key]);
    if (key === "u") return desk.undo();
    const obstacle = key === "n" && desk.rows.shown ? "" : desk.obstacle;
    if (act && !obstacle) return act();
    this.stray = { id: newStepId(), project: desk.data.project, drafts: [], keys: "" };
    this.stray.cause = act || key in MOVES ? obstacle : `${typed} is not one of the desk's keys; N starts a note`;
    this.report(typed);
  }

  report(typed) {
    this.stray.keys += typed.length === 1 ? typed : "";
    this.stray.made = Date.now();
    if (this.stray.keys) refusedSteps.set(this.stray.id, this.stray);
    this.desk.changed();
  }
}
