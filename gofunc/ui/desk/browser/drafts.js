// What the form shows for a row, which is exactly what a decision on it sends.

const BULK_KEY = "ticked rows";
const ANNOTATING = ["accept", "not"];
const CODE_TO_CHOOSE = "Choose…";
const DEFAULT_EVIDENCE = { evidence: "RCA", reference: "", with_from: "" };

function evidenceOf({ evidence, reference, with_from }) {
  return { evidence, reference, with_from };
}

class Drafts {
  constructor(project) {
    this.shelf = typedIn(project);
    this.proposals = new Map(); // for terms that were swapped in, by the gene and the text
    this.reread();
  }

  /** Take in what another tab has typed. The form must be drawn again at once, as it is what a key would save. */
  reread() {
    this.records = new Map(this.shelf.all().map((record) => [record.key, record]));
  }

  discard(key) {
    this.records.delete(key);
    this.shelf.remove(key);
  }

  /** The fields that the curator has changed on a row: note, swap, relation and support (the evidence). */
  typed(key) {
    return this.records.get(key)?.fields ?? {};
  }

  type(key, label, changes) {
    const all = Object.entries({ ...this.typed(key), ...changes });
    const fields = Object.fromEntries(all.filter(([, value]) => value !== undefined));
    if (!Object.keys(fields).length) return this.discard(key);
    this.records.set(key, { key, label, fields, made: Date.now() });
    this.shelf.set(key, this.records.get(key));
  }

  /** What a row's form starts from: the decision that it showed, or else what is proposed for it. */
  base(row, shown, swap) {
    const old = shown.standing.at(-1);
    const isAnnotated = ANNOTATING.includes(old?.decision);
    const oldSwap = isAnnotated ? old.swap : "";
    const term = swap ?? oldSwap;
    let support = term ? this.proposals.get(`${row.gene}\t${term}`) : row.proposal;
    if (isAnnotated && term === oldSwap) support = old;
    support ??= { ...DEFAULT_EVIDENCE, relation: "" };
    const { relation, basis = "" } = support;
    return { note: old?.note ?? "", swap: oldSwap, relation, ...evidenceOf(support), basis };
  }

  /** A row's fields. `shared` are those typed for all the ticked rows. */
  fields(row, shown, shared = {}) {
    const { support, ...typed } = this.typed(keyOf(row));
    const fields = { ...this.base(row, shown, typed.swap), ...typed };
    const ownSupport = shared.support ?? support;
    if (ownSupport) Object.assign(fields, ownSupport, { basis: "", isOwnEvidence: true });
    if (shared.note) fields.note = [fields.note, shared.note].filter(Boolean).join("\n");
    return fields;
  }
}
