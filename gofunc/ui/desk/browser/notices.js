// Telling the curator what is not saved: steps on their way, steps that were refused, and text that is on no decision.

const PAST_TENSE = { accept: "Accepted", reject: "Rejected", defer: "Deferred", not: "NOT recorded" };
const MOST_NAMED = 3;

function detailsOf(decision) {
  const support = ANNOTATING.includes(decision.decision)
    ? [decision.evidence, decision.reference, decision.with_from]
    : [];
  return [decision.reason, ...support, decision.note && `“${decision.note}”`].filter(Boolean).join(", ");
}

/** A standing decision as a sentence. */
function decisionInWords(decision) {
  const what = decision.swap && ANNOTATING.includes(decision.decision) ? ` as ${decision.swap}` : "";
  const when = decision.isWaiting ? " (saving…)" : ` on ${decision.day}`;
  const inPlace = decision.inPlaceOf ? `, in place of ${decision.inPlaceOf}` : "";
  const details = detailsOf(decision);
  return `${PAST_TENSE[decision.decision]}${what} by ${decision.curator}${when}${inPlace}${details ? `: ${details}` : "."}`;
}

function decidedBeforeInWords({ decidedBefore, keysBefore }) {
  return decidedBefore?.length
    ? ` The keys just before them, “${keysBefore}”, made ${counted(decidedBefore.length, "decision")}.`
    : "";
}

function stepInWords(step) {
  if (step.keys) return `Your keys “${step.keys}” did nothing: ${step.cause}.${decidedBeforeInWords(step)}`;
  if (step.undoes) return `Not undone. ${step.cause}`;
  const drafts = step.drafts.slice(0, MOST_NAMED).map((draft) => {
    const details = [draft.swap && `as ${draft.swap}`, detailsOf(draft)].filter(Boolean).join(", ");
    return draft.label + (details ? ` (${details})` : "");
  });
  const more = step.drafts.length > MOST_NAMED ? `, and ${step.drafts.length - MOST_NAMED} more` : "";
  return `Not saved: ${VERBS[step.drafts[0].decision]} ${drafts.join("; ")}${more}. ${step.cause}`;
}

function refusalNotice(desk, step) {
  const isHere = step.project === desk.data.project && step.drafts.length > 0;
  const unseen = step.unseen ?? [];
  return element(
    "div.notice.refused",
    { role: "alert" },
    element("p", {}, stepInWords(step), !isHere && step.drafts.length > 0 && " It belongs to another project."),
    unseen.map((decision) => element("p.quoted", {}, `${decision.label}. ${decisionInWords(decision)}`)),
    element(
      "div.buttons",
      {},
      isHere && unseen.length > 0 && button("button", "Save mine anyway", () => desk.insist(step)),
      step.decidedBefore?.length > 0 && button("button", "Undo those", () => desk.undoBurst(step)),
      isHere && button("button", "Open it again", () => desk.reopen(step)),
      button("button", step.drafts.length ? "Discard mine" : "Dismiss", () => desk.dismiss(step)),
    ),
  );
}

function typedNotice(desk, records) {
  const line = ({ key, label, fields }) => {
    const typed = [
      fields.swap,
      fields.relation,
      ...Object.values(fields.support ?? {}),
      fields.note && `“${fields.note}”`,
    ];
    const open = key === BULK_KEY ? label : button("button.link", label, () => desk.take(key));
    const discard = button("button.link", "Discard", () => desk.discardTyped(key));
    return element("p", {}, open, `: ${typed.filter(Boolean).join(", ")} `, discard);
  };
  const heading = `Typed on ${counted(records.length, "other row")}, and kept in this browser until you decide:`;
  return element("div.notice.typed", {}, element("p", {}, heading), records.map(line));
}

function drawNotices(box, desk) {
  const refused = refusedSteps.all().reverse();
  const typed = [...desk.drafts.records.values()].filter((record) => record.key !== desk.formKey);
  const { newerRun, caution } = desk.data;
  redraw(box, [refused, typed, newerRun, caution], () => [
    refused.map((step) => refusalNotice(desk, step)),
    typed.length > 0 && typedNotice(desk, typed),
    newerRun && element("p.notice", {}, "There is a newer run: ", deskLink(desk, newerRun.label, { run: newerRun.id })),
    caution && element("p.notice.warning", {}, caution),
  ]);
}

function savingInWords(courier) {
  const waiting = waitingSteps.keys().length;
  if (!waiting) return courier.isCutOff ? "Waiting for the server…" : "";
  if (!courier.isCutOff) return `Saving ${waiting}…`;
  return `The server has not answered. This browser keeps your ${counted(waiting, "decision")} until it does.`;
}

/** On the other pages: sends what is still waiting, and says if anything is not saved. */
class Reminder {
  constructor() {
    this.box = element("div", { role: "status" });
    this.courier = new Courier(this);
  }

  wants() {
    return {};
  }

  isHungry() {
    return false;
  }

  stop() {
    this.courier.stop();
  }

  receive(component) {
    this.exportedProject = component.data.exportedProject;
    this.courier.receive(component);
    this.courier.sendIfNeeded();
    this.draw();
  }

  draw() {
    const waiting = waitingSteps.keys().length;
    const refused = refusedSteps.all().filter((step) => step.drafts.length).length;
    const typed = this.exportedProject ? typedIn(this.exportedProject).keys().length : 0;
    const words = [
      typed > 0 && `What you typed on ${counted(typed, "row")} in Review is not saved yet, and so is in no export.`,
      waiting > 0 && `Still saving ${counted(waiting, "decision")} from Review…`,
      refused > 0 && `${counted(refused, "decision")} of yours could not be saved. The queue in Review says why.`,
    ];
    redraw(this.box, words, () => words.map((text) => text && element("p.notice.refused", {}, text)));
  }
}
