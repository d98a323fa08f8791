// The keyboard. A key either acts on the row that is on the screen, or is reported with the reason why it did not.

const REASON_KEYS = "1234567890";
const PAGE = 12;
const PAUSE_MS = 800; // once a key has gone astray, those after it are out of step until the curator stops typing
const CHANGING_MS = 2000; // after a click on the page's own controls, unless the new list comes sooner
const PAGE_CONTROLS = "button, label, a, [role=option]";
const OPEN_PANEL = "[data-testid=stPopoverBody]";
const FIELDS = "input:not([type=checkbox]), textarea, select, [contenteditable], [role=listbox]";
const MOVES = { j: 1, k: -1, arrowdown: 1, arrowup: -1, pagedown: PAGE, pageup: -PAGE };

/** In the note, Enter starts a new line. */
function endsTyping(event, field) {
  return event.key === "Escape" || (event.key === "Enter" && !field.matches("textarea"));
}

class Keys {
  constructor(desk, form) {
    this.desk = desk;
    this.form = form;
    this.stray = null;
    this.burst = { keys: "", steps: [], last: 0 }; // the keys since the last pause, and the steps that they made
    this.changingUntil = 0;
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
    const isOn = (selector) => event.composedPath().some((part) => part.matches?.(selector));
    if (!isOn(".form :is(label, textarea)") && this.form.typingIn) this.form.endTyping();
    this.changingUntil = !isOn(".desk") && isOn(PAGE_CONTROLS) ? Date.now() + CHANGING_MS : 0;
    if (isOn(".desk")) this.stray = null;
  }

  /** Keys that were under way were meant for the old list. A filter that was picked from a list hands the keys back. */
  onNewList() {
    this.changingUntil = this.burst.last + PAUSE_MS;
    if (document.activeElement.matches("[role=combobox][aria-expanded=false]")) document.activeElement.blur();
  }

  /** Why a key cannot act now, or an empty string. Moving and writing a note do no harm, and undoing needs no row. */
  obstacleTo(key) {
    if ((key in MOVES || key === "n") && this.desk.rows.shown) return "";
    if (document.querySelector(OPEN_PANEL)?.checkVisibility()) return "a panel was open over the desk";
    if (Date.now() < this.changingUntil) return "the list was changing";
    return key === "u" ? "" : this.desk.obstacle;
  }

  /** What a key does to the row in hand. */
  actOf(key) {
    const { desk, form } = this;
    const reason = desk.data.reasons[REASON_KEYS.indexOf(key)];
    if (key in MOVES) return () => desk.move(MOVES[key]);
    if (reason) return () => desk.decide("reject", reason);
    return {
      a: () => desk.decide("accept"),
      x: () => desk.decide("reject", "Other"),
      d: () => desk.decide("defer"),
      u: () => desk.undo(),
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
    this.form.lastKeyTime = Date.now();
    if (event.key === "Tab" && isOurs) this.form.leaveField();
    if (event.key === "Escape" && !isOurs) field.blur();
    if (isOurs && endsTyping(event, field)) {
      event.preventDefault();
      this.form.endTyping();
    }
  }

  onKeyOfLostField(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    if (endsTyping(event, this.form.typingIn)) this.form.endTyping();
    else this.form.typeUnfocused(event.key);
  }

  press(typed) {
    const { desk } = this;
    const key = typed.toLowerCase();
    const act = this.actOf(key);
    if (Date.now() - this.burst.last > PAUSE_MS) this.burst = { keys: "", steps: [] };
    this.burst.last = Date.now();
    if (this.stray && Date.now() - this.stray.made < PAUSE_MS) return this.report(typed);
    const obstacle = this.obstacleTo(key);
    if (act && !obstacle) return this.act(act, typed);
    this.stray = { id: newStepId(), project: desk.data.project, drafts: [], keys: "", cause: obstacle };
    if (!act) {
      this.stray.cause = `${typed} is not one of the desk's keys; N starts a note`;
      Object.assign(this.stray, { keysBefore: this.burst.keys, decidedBefore: this.burst.steps });
    }
    this.report(typed);
  }

  act(action, typed) {
    const stepBefore = this.desk.ownSteps.at(-1)?.id;
    action();
    const step = this.desk.ownSteps.at(-1);
    if (typed.length === 1) this.burst.keys += typed;
    if (step?.id !== stepBefore && !step.undoes) this.burst.steps.push(step.id);
  }

  report(typed) {
    this.stray.keys += typed.length === 1 ? typed : "";
    this.stray.made = Date.now();
    if (this.stray.keys) refusedSteps.set(this.stray.id, this.stray);
    this.desk.changed();
  }
}
