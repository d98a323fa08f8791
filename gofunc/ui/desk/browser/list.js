// The left side of the desk: the list of rows, or the grid.

const MARKS = { accept: "✓ Accepted", reject: "✗ Rejected", defer: "… Deferred", not: "⊘ NOT" };
const CELLS = {
  experiment: ["●", "Known by experiment"],
  known: ["○", "Known otherwise"],
  denied: ["⊘", "NOT in the release"],
  suggested: ["★", "Suggested"],
  weak: ["☆", "Weakly suggested"],
  doubtful: ["?", "Doubtful"],
  Accepted: ["✓", "Accepted"],
  Rejected: ["✗", "Rejected"],
  Deferred: ["…", "Deferred"],
  NOT: ["⊘", "NOT recorded"],
  Swapped: ["↷", "Swapped for another term"],
  Retired: ["–", "Retired by another decision"],
  empty: ["", "Not known or suggested"],
};
const MOVED = { up: "↑", down: "↓" };
const CELL_AFTER = { accept: "Accepted", reject: "Rejected", defer: "Deferred", not: "NOT" };

class RowList {
  constructor(desk) {
    this.desk = desk;
    this.body = element("tbody");
    this.head = element("thead");
    this.more = element("p.caption.end");
    this.box = element(
      "div.scrolls.list",
      {},
      element("table", { ariaLabel: "Suggestions" }, this.head, this.body),
      this.more,
    );
    this.lines = new Map();
  }

  line(key) {
    const onclick = (event) => {
      if (event.target.closest(".tick")) this.desk.tick(key);
      else this.desk.take(key);
    };
    return this.lines.get(key) ?? element("tr", { onclick });
  }

  fill(line, row, typedKeys) {
    const { rows } = this.desk;
    const key = keyOf(row);
    const decision = rows.standing(row).at(-1)?.decision;
    const mark = MARKS[decision] ?? (row.around.length ? "– Retired" : "");
    const standing = [row.rank, row.share, row.moved, mark];
    const facts = [this.desk.data.hasTrackRecord, standing, rows.ticks.has(key), typedKeys.has(key)];
    redraw(line, facts, () => [
      element(
        "td.tick",
        {},
        element("input", {
          type: "checkbox",
          checked: rows.ticks.has(key),
          ariaLabel: `Tick ${rowLabel(row)}`,
          title: "Space ticks the row in hand",
        }),
      ),
      element(
        "td.number",
        {},
        row.moved && element(`span.moved.${row.moved}`, { title: `Decisions moved it ${row.moved}` }, MOVED[row.moved]),
        row.rank,
      ),
      element("td.gene", {}, row.symbol),
      element(
        "td",
        {},
        (row.doubt || row.cautions.length > 0) && element("span.caution", { title: "See the caution" }, "⚠ "),
        row.name,
        row.isConfirmed && element("span.badge.good", { title: row.later }, "confirmed"),
        mark && element(`span.badge.${decision ?? ""}`, {}, mark),
        typedKeys.has(key) && element("span.badge.warning", {}, "✎ typed"),
      ),
      this.desk.data.hasTrackRecord && element("td.number", { title: row.trackRecord ?? "" }, row.share),
    ]);
    line.ariaSelected = String(key === rows.handKey);
  }

  draw() {
    const { rows, drafts, data } = this.desk;
    const headings = ["", "Rank", "Gene", "Suggested term", ...(data.hasTrackRecord ? [data.recordHeading] : [])];
    redraw(this.head, headings, () =>
      element(
        "tr",
        {},
        headings.map((name) => element("th", {}, name)),
      ),
    );
    const typedKeys = new Set(drafts.records.keys());
    this.lines = new Map(rows.list.map((row) => [keyOf(row), this.line(keyOf(row))]));
    for (const row of rows.list) this.fill(this.lines.get(keyOf(row)), row, typedKeys);

    const inHand = this.lines.get(rows.handKey);
    const topBefore = inHand?.isConnected ? inHand.offsetTop - this.box.scrollTop : null;
    redraw(this.body, [...this.lines.keys()], () => [...this.lines.values()]);
    if (topBefore !== null) this.box.scrollTop = inHand.offsetTop - topBefore; // rows came or went above it
    if (inHand && this.scrolledTo !== rows.handKey) this.reveal(inHand);
    this.scrolledTo = inHand && rows.handKey;

    const further = () => button("button.link", "Go on from here", () => this.desk.move(rows.list.length));
    redraw(this.more, rows.stretch.isLast, () => !rows.stretch.isLast && further());
  }

  /** Scroll the list alone, and keep a few rows in sight on both sides. */
  reveal(line) {
    const margin = Math.min(3 * line.offsetHeight, this.box.clientHeight / 3);
    const highest = line.offsetTop - margin;
    const lowest = line.offsetTop + line.offsetHeight + margin - this.box.clientHeight;
    this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, lowest), highest);
  }
}

class GridView {
  constructor(desk) {
    this.desk = desk;
    const onclick = (event) => {
      const key = event.target.closest("td")?.dataset.key;
      if (key) desk.take(key);
    };
    this.table = element("table.grid", { ariaLabel: "Genes and terms", onclick });
    const legend = Object.values(CELLS).flatMap(([mark, meaning]) => (mark ? [`${mark}\u00a0${meaning}`] : []));
    this.scroller = element("div.scrolls", {}, this.table);
    this.box = element("div.gridded", {}, this.scroller, element("p.caption", {}, legend.join(" · ")));
  }

  build({ genes, terms }) {
    this.cells = new Map();
    const cell = (gene, term) => {
      const key = keyOf({ gene: gene.id, term: term.id });
      this.cells.set(key, element("td", { "data-key": key }));
      return this.cells.get(key);
    };
    const geneHeading = (gene) => element("th", { scope: "col", title: gene.name }, element("span", {}, gene.symbol));
    const termLine = (term) => {
      const heading = element(
        "th",
        { scope: "row", title: term.id },
        term.name,
        element("small", {}, ` ${term.aspect}`),
      );
      return element(
        "tr",
        {},
        heading,
        genes.map((gene) => cell(gene, term)),
      );
    };
    return [
      element("thead", {}, element("tr", {}, element("th"), genes.map(geneHeading))),
      element("tbody", {}, terms.map(termLine)),
    ];
  }

  draw() {
    const { rows, data } = this.desk;
    const { genes, terms, cells } = data.grid;
    redraw(this.table, [genes, terms], () => this.build(data.grid));
    const waiting = new Map(
      rows.waiting.flatMap((step) => step.drafts).map((draft) => [keyOf(draft), CELL_AFTER[draft.decision]]),
    );
    terms.forEach((term, line) => {
      genes.forEach((gene, column) => {
        const key = keyOf({ gene: gene.id, term: term.id });
        const kind = waiting.get(key) ?? cells[line][column];
        const look = key === rows.handKey ? `${kind} hand` : kind;
        const cell = this.cells.get(key);
        if (cell.className === look) return;
        const [mark, meaning] = CELLS[kind];
        Object.assign(cell, { className: look, textContent: mark, title: `${gene.symbol}, ${term.name}: ${meaning}` });
      });
    });
    if (this.scrolledTo !== rows.handKey)
      this.cells.get(rows.handKey)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.scrolledTo = rows.handKey;
  }
}

/** The annotations that a gene's or a paper's page starts from. */
function drawAnnotations(box, annotations) {
  box.hidden = !annotations;
  if (!annotations) return;
  redraw(box, annotations, () => [
    element("h3", {}, annotations.title),
    element("div.scrolls", {}, annotations.lines.map(annotationLine)),
  ]);
}
