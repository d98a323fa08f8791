// The right side of the desk: the suggestion, what the gene has, the support, and the terms around it.

const MORE_LINK_HEIGHT = 18;

function deskLink(desk, label, query) {
  const address = new URLSearchParams({ ...desk.data.address, ...query });
  return element("a", { href: `?${address}` }, label);
}

function paperLinks(references) {
  return between(
    ", ",
    references.map((reference) => outsideLink(reference.label, reference.address)),
  );
}

function annotationLine(line) {
  return element(
    `p.line.${line.negated ? "negated" : ""}`,
    {},
    line.symbol && element("b", {}, `${line.symbol} `),
    line.negated && element("b", {}, "NOT "),
    line.relation && element("i", {}, `${line.relation} `),
    line.name,
    element(
      "small",
      {},
      " ",
      between(" · ", [line.term, line.aspect, line.evidence]),
      line.references.length > 0 && " · ",
      paperLinks(line.references),
    ),
  );
}

function witnessLine(witness) {
  return element(
    "p.line",
    {},
    element("b", {}, witness.symbol),
    ` (${witness.species}) `,
    witness.relation && element("i", {}, `${witness.relation} `),
    witness.term,
    element(
      "small",
      {},
      ` ${witness.evidence}`,
      witness.references.length > 0 && " · ",
      paperLinks(witness.references),
      ` · related by ${witness.link}`,
    ),
  );
}

/** Show only the lines of a box that fit whole. A link brings the rest, and the box then scrolls. */
function foldOverflow(box) {
  if (box.scrollHeight <= box.clientHeight) return;
  const room = box.clientHeight - MORE_LINK_HEIGHT;
  const beyond = [...box.children].slice(1).filter((line) => line.offsetTop + line.offsetHeight > room);
  const lastShown = beyond[0]?.previousElementSibling;
  if (!lastShown) return;
  if (lastShown.matches("h4")) beyond.unshift(lastShown);
  const more = button("button.link.caption", "Show the rest ▾", () => {
    more.replaceWith(...beyond);
    box.scrollTop = beyond[0].offsetTop;
  });
  beyond.forEach((line) => line.remove());
  box.append(more);
}

class Card {
  constructor(desk, form) {
    this.desk = desk;
    this.form = form;
    this.headline = element("header", { id: "suggestion" });
    this.banners = element("div.banners");
    this.panels = element("div.panels");
    this.box = element("div.card", {}, this.headline, this.banners, this.panels, form.box);
  }

  drawHeadline(row) {
    const { desk } = this;
    const links = Object.entries(row.links).map(([label, address]) => outsideLink(label, address));
    return [
      element("h2", {}, deskLink(desk, row.symbol, { view: "Gene", gene: row.gene }), ` → ${row.name}`),
      element(
        "p.caption",
        {},
        between(" · ", [row.geneName, row.gene, row.term, row.aspect]).join(""),
        row.label && element("span.badge.info", {}, row.label),
        row.later && element(`span.badge.${row.isConfirmed ? "good" : ""}`, {}, row.later),
        " ",
        between(" · ", [...links, deskLink(desk, "Grid", { view: "Grid", under: row.term })]),
      ),
      row.trackRecord && element("p.record", {}, row.trackRecord),
    ];
  }

  drawBanners(row, standing, news) {
    const { desk } = this;
    const isNews = (decision) => news.some((one) => one.mark === decision.mark);
    const banner = (decision, words) => {
      if (!isNews(decision)) return element("p.notice", {}, words);
      const read = button("button.link", "I have read it", () => desk.take(desk.rows.handKey));
      return element("p.notice.refused", { role: "alert" }, `Since you opened this row: ${words} `, read);
    };
    return [
      row.doubt && element("p.notice.warning", {}, `Doubtful. ${row.doubt}`),
      row.cautions.length > 0 && element("p.notice.warning", {}, `${row.cautions.join(". ")}.`),
      row.whyMoved && element("p.caption.why-moved", { title: row.whyMoved }, row.whyMoved),
      standing.map((decision) => banner(decision, decisionInWords(decision))),
      row.around.map((decision) =>
        banner(decision, `${decision.label} retires this row. ${decisionInWords(decision)}`),
      ),
    ];
  }

  knownPanel(row, card) {
    const heading = `${row.symbol} already has, in ${row.aspect.toLowerCase()}`;
    const lines = card.known.length ? card.known.map(annotationLine) : element("p.caption", {}, "Nothing yet.");
    const elsewhere = deskLink(this.desk, `All its annotations (${card.annotationCount})`, {
      view: "Gene",
      gene: row.gene,
    });
    return [
      element("h3", {}, `${heading} (${card.known.length})`),
      element("div.scrolls", {}, lines, element("p.caption", {}, elsewhere)),
    ];
  }

  supportPanel(card) {
    const { paper } = card;
    const toRead =
      paper &&
      element(
        "p.line.paper",
        {},
        element("b", {}, "Read first: "),
        outsideLink(paper.label, paper.address),
        `. ${paper.why} `,
        button("button.link", "Cite it", () => this.form.cite(paper.label)),
        " · ",
        deskLink(this.desk, "Its genes", { view: "Paper", paper: paper.label }),
      );
    const companion = (one) => element("p.line", {}, one.name, element("small", {}, ` ${one.share}`));
    return [
      element("h3", {}, "Best support"),
      element(
        "div.scrolls",
        {},
        toRead,
        card.papers && element("p.caption", {}, card.papers),
        card.witnesses.length
          ? card.witnesses.map(witnessLine)
          : element("p.line", {}, "No closely related gene has the term."),
        card.companions.length > 0 && element("h4", {}, "What this gene has that goes with the term"),
        card.companions.map(companion),
        card.aboutScore && element("p.caption.definition", {}, card.aboutScore),
      ),
    ];
  }

  ancestryPanel(card) {
    const line = (step) => {
      const swapIn = () => this.desk.type({ swap: step.label, relation: undefined });
      const canSwap = step.role === "open" && !this.desk.rows.isBulk;
      const name = canSwap
        ? button("button.link", step.name, swapIn, { title: "Use this term in place of the suggestion" })
        : step.name;
      const shown = element(
        `p.line.step.${step.role}`,
        { title: step.term },
        step.role === "suggested" && "★ ",
        name,
        element("small", {}, ` ${step.hint}`),
      );
      shown.style.setProperty("--depth", step.depth);
      return shown;
    };
    const [meaning, ...details] = card.definition.split(/(?<=\.) (?=[A-Z])/);
    return [
      element("h3", {}, "Where the term sits in GO"),
      element(
        "div.scrolls",
        {},
        card.ancestry.map(line),
        element("p.caption.definition", {}, meaning),
        details.map((sentence) => element("p.caption", {}, sentence)),
      ),
    ];
  }

  drawPanels(row, card) {
    if (!card) return element("p.caption", {}, "Gathering the evidence…");
    const panels = {
      known: this.knownPanel(row, card),
      support: this.supportPanel(card),
      ancestry: this.ancestryPanel(card),
    };
    if (card.annotationCount === 0) delete panels.known;
    return Object.entries(panels).map(([id, content]) => element("section.panel", { id }, content));
  }

  draw() {
    const { rows, cards, data } = this.desk;
    const row = rows.hand;
    const card = cards.get(rows.handKey);
    const empty = rows.handKey === null ? data.emptyWords : "Opening the row…";
    Object.assign(this.headline.dataset, { gene: row?.gene ?? "", term: row?.term ?? "" });
    redraw(this.headline, [data.view, row ? rows.handKey : empty, row?.trackRecord], () =>
      row ? this.drawHeadline(row) : element("p.notice", {}, empty),
    );
    const standing = row && rows.standing(row);
    redraw(
      this.banners,
      [data.run, rows.handKey, standing, row?.around, row?.whyMoved, rows.news],
      () => row && this.drawBanners(row, standing, rows.news),
    );
    this.form.draw();
    const facts = [data.run, rows.handKey, Boolean(row), Boolean(card), rows.isBulk, this.panels.clientHeight];
    if (redraw(this.panels, facts, () => row && this.drawPanels(row, card))) {
      this.panels.querySelectorAll(".scrolls").forEach(foldOverflow);
    }
  }
}
