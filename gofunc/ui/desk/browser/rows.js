// The rows that the browser holds, and the one in hand. Only the curator moves the hand: no reply ever does.

const FEWEST_AHEAD = 100; // five seconds of the fastest typing
const FEWEST_BEHIND = 10;
const MOST_WORKED = 40;

function keyOf(pair) {
  return `${pair.gene}\t${pair.term}`;
}

function pairOf(key) {
  const [gene, term] = key.split("\t");
  return { gene, term };
}

/** The key of the row that a draft's decision will be on, where the browser can tell. */
function landingKey(draft) {
  const swapped = /GO:\d{7}/.exec(draft.swap ?? "");
  return keyOf({ gene: draft.gene, term: swapped ? swapped[0] : draft.term });
}

/** How the server is told that a decision was seen. */
function markOf(stepId, term) {
  return `${stepId} ${term}`;
}

/** A draft that is on its way, in the form in which the server sends a decision. */
function asStanding(draft, step) {
  return { ...draft, step: step.id, mark: markOf(step.id, draft.term), curator: step.curator, isWaiting: true };
}

class Rows {
  constructor(view, project, ownSteps) {
    this.view = view;
    this.project = project;
    this.ownSteps = ownSteps;
    this.list = [];
    this.byKey = new Map();
    this.handKey = null;
    this.shown = null; // the decisions that the row in hand had when it was taken
    this.ticks = new Map(); // the same for each ticked row
    this.worked = []; // rows decided here stay listed, to be looked back on
    this.waiting = [];
    this.trail = null; // only a list that decisions re-rank has one
  }

  get hand() {
    return this.byKey.get(this.handKey);
  }

  get heldKeys() {
    return [...new Set([this.handKey, ...this.ticks.keys(), ...this.worked])].filter(Boolean);
  }

  /** Take a reply's stretch of the list. Rows that are held stay, even if they have left the list. */
  receive({ rows, held, start, total, trailVersion }) {
    const fresh = new Map([...held, ...rows].map((row) => [keyOf(row), row]));
    const kept = new Map(rows.map((row) => [keyOf(row), row]));
    const justPinned = this.trail?.newerThan(trailVersion) ?? []; // the reply may have put these anywhere
    for (const key of [...this.heldKeys, ...justPinned]) {
      const row = fresh.get(key) ?? this.byKey.get(key);
      if (row) kept.set(key, row);
    }
    this.byKey = kept;
    this.stretch = { rows, isFirst: start === 0, isLast: start + rows.length >= total };
    const listed = new Set([this.handKey, ...justPinned]);
    this.list = [...kept.values()].filter((row) => listed.has(keyOf(row)) || this.isInStretch(row));
    this.sort();
    this.readWaiting();
    if (this.handKey === null) this.take(this.keyFrom(0, (row) => this.isOpen(row)) ?? this.keyFrom(0));
    else if (this.shown === null) this.takeOnArrival();
    this.pinAhead();
  }

  sort() {
    const pinned = this.trail?.places ?? new Map();
    const placeOf = (row) => pinned.get(keyOf(row)) ?? row.place;
    this.list.sort((first, second) => placeOf(first) - placeOf(second));
  }

  /** The rows down to the hand, and on to the last of the next few that are open. */
  get throughNextFew() {
    const { list, position } = this;
    if (position < 0) return [];
    const nextFew = list.slice(position + 1).filter((row) => this.isOpen(row));
    return list.slice(0, list.indexOf(nextFew[PINNED_AHEAD - 1]) + 1 || list.length);
  }

  pinAhead() {
    this.trail?.pin(this.throughNextFew.map(keyOf));
  }

  /** A curator who has looked far down and come back to decide lets the open rows down there move again. */
  unpinFarAhead() {
    const last = this.throughNextFew.at(-1);
    const stays = (key) => this.ticks.has(key) || this.worked.includes(key);
    if (last) this.trail?.releaseAfter(keyOf(last), stays);
  }

  /** After a reload the row still counts as it was first shown, so a decision that came meanwhile is news. */
  takeOnArrival() {
    const { shownBefore } = this;
    this.take(this.handKey);
    if (!this.hand) this.shownBefore = shownBefore;
    else if (shownBefore) this.shown = shownBefore;
  }

  isInStretch(row) {
    const { rows, isFirst, isLast } = this.stretch;
    return (isFirst || row.place >= rows[0].place) && (isLast || row.place <= rows.at(-1).place);
  }

  /** Whether the hand is near an end of what the browser holds, with more beyond. */
  get isRunningOut() {
    if (!this.hasTickedRows) return true;
    if (!this.hand) return this.handKey !== null;
    const { rows, isFirst, isLast } = this.stretch;
    const inStretch = new Set(rows);
    const behind = this.list.slice(0, Math.max(this.position, 0)).filter((row) => inStretch.has(row)).length;
    return (!isFirst && behind < FEWEST_BEHIND) || (!isLast && rows.length - behind < FEWEST_AHEAD);
  }

  readWaiting() {
    this.waiting = waitingSteps.all().filter((step) => step.project === this.project);
  }

  /** The decisions on a row as they will be once the waiting steps are saved, oldest first. */
  standing(row) {
    const undone = new Set(this.waiting.map((step) => step.undoes));
    let standing = row.standing.filter((decision) => !undone.has(decision.step));
    for (const step of this.waiting.filter((one) => !undone.has(one.id))) {
      const draft = step.drafts.find((one) => one.gene === row.gene && one.term === row.term);
      if (draft) standing = [asStanding(draft, step)];
    }
    return standing;
  }

  isOpen(row) {
    return !this.standing(row).length && !row.around.length;
  }

  /** Take a row in hand, and note what it shows. One that the browser lacks is taken when it arrives. */
  take(key) {
    // A row from elsewhere, such as one whose decision is undone, is brought here so that no row is jumped over.
    if (key && !this.list.some((row) => keyOf(row) === key)) this.trail?.pin([key], this.handKey);
    this.handKey = key ?? null;
    this.shownBefore = null;
    this.shown = this.hand ? { standing: this.standing(this.hand), around: this.hand.around } : null;
    if (this.ticks.has(key) && this.shown) this.ticks.set(key, this.shown);
    this.pinAhead();
  }

  ownStepsOn(key) {
    return this.ownSteps().flatMap((step) => (step.keys.includes(key) ? [step.id] : []));
  }

  /** The marks of the decisions that the curator has seen on a row: those that it showed, and their own. */
  seen(key, shown) {
    const own = this.ownStepsOn(key).map((step) => markOf(step, pairOf(key).term));
    return [...shown.standing, ...shown.around].map((decision) => decision.mark).concat(own);
  }

  /** The decisions that have reached the row in hand since it was taken. */
  get news() {
    if (!this.shown) return [];
    const seen = this.seen(this.handKey, this.shown);
    const own = this.ownStepsOn(this.handKey);
    const isNews = (decision) => !seen.includes(decision.mark) && !own.includes(decision.step);
    return [...this.standing(this.hand), ...this.hand.around].filter(isNews);
  }

  get position() {
    return this.list.findIndex((row) => keyOf(row) === this.handKey);
  }

  keyFrom(position, isWanted = () => true) {
    const row = this.list.slice(position).find(isWanted);
    return row && keyOf(row);
  }

  move(distance) {
    const position = Math.min(Math.max(this.position + distance, 0), this.list.length - 1);
    if (position >= 0 && position !== this.position) this.take(this.keyFrom(position));
  }

  /** From a row that was open, to the next open one, and from any other simply to the next. An empty cell has none. */
  moveOn(wasOpen) {
    const isListed = (row) => this.stretch.rows.includes(row) || row.rank !== "";
    const isNext = (row) => isListed(row) && (!wasOpen || this.isOpen(row));
    const next = isListed(this.hand) || !wasOpen ? this.keyFrom(this.position + 1, isNext) : null;
    this.take(next ?? this.handKey);
    this.unpinFarAhead();
    return Boolean(next);
  }

  keepListed(keys) {
    this.worked = [...this.worked.filter((key) => !keys.includes(key)), ...keys].slice(-MOST_WORKED);
  }

  toggleTick(key) {
    this.take(key);
    if (!this.ticks.delete(key) && this.shown) this.ticks.set(key, this.shown);
  }

  /** Whether the form and the keys are for the ticked rows together. */
  get isBulk() {
    return this.ticks.size > 1 && this.ticks.has(this.handKey) && this.hasTickedRows;
  }

  /** False only just after a reload. */
  get hasTickedRows() {
    return [...this.ticks.keys()].every((key) => this.byKey.has(key));
  }
}
