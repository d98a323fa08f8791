// The desk as a whole. Streamlit calls the default export with each reply, and may give it a new parent at any time.

const LOWEST_DESK = 480;
const GAP_BELOW = 8;

class DeskPage {
  constructor() {
    this.desk = new Desk(
      () => this.draw(),
      () => this.keys.onNewList(),
    );
    this.form = new Form(this.desk);
    this.keys = new Keys(this.desk, this.form);
    this.card = new Card(this.desk, this.form);
    this.list = new RowList(this.desk);
    this.grid = new GridView(this.desk);
    this.name = element("input", { ariaLabel: "Curator", maxLength: 80, placeholder: "Your name" });
    this.name.oninput = () => {
      rememberName(this.name.value);
      this.desk.changed();
    };
    this.summary = element("span.summary");
    this.status = element("p.status", { role: "status" });
    this.notices = element("div.scrolls.notices");
    this.annotations = element("section.panel.annotations");
    const top = element("div.top", {}, element("span.caption", {}, "Curator"), this.name, this.summary);
    const left = element(
      "div.left",
      {},
      top,
      this.notices,
      this.annotations,
      this.list.box,
      this.grid.box,
      this.status,
    );
    this.box = element("div.desk", {}, left, this.card.box);
    this.listening = new AbortController();
    const listen = (name, react) => window.addEventListener(name, react, { signal: this.listening.signal });
    listen("resize", () => this.fitWindow());
    listen("storage", () => {
      this.desk.drafts.reread();
      this.draw();
    });
    for (const name of ["focusin", "focusout"]) listen(name, () => this.drawStatus());
  }

  stop() {
    this.keys.stop();
    this.desk.courier.stop();
    this.listening.abort();
  }

  receive(component) {
    this.fitWindow();
    this.desk.receive(component);
  }

  /** Reach the bottom of the window when the page is not scrolled. */
  fitWindow() {
    const scrolled = document.querySelector("[data-testid=stMain]")?.scrollTop ?? 0;
    const top = this.box.getBoundingClientRect().top + scrolled;
    this.box.style.height = `${Math.max(window.innerHeight - top - GAP_BELOW, LOWEST_DESK)}px`;
  }

  drawSummary() {
    const { desk } = this;
    const ticked = desk.rows.ticks.size;
    redraw(this.summary, [desk.data.summary, ticked], () => [
      desk.data.summary,
      ticked > 0 && [` · ${ticked} ticked `, button("button.link", "Untick", () => desk.clearTicks())],
    ]);
  }

  draw() {
    const { desk } = this;
    const { data } = desk;
    setValue(this.name, data.login || rememberedName());
    this.name.disabled = Boolean(data.login);
    this.name.classList.toggle("needed", !desk.curator);
    this.box.classList.toggle("wide", Boolean(data.grid));
    this.list.box.hidden = Boolean(data.grid);
    this.grid.box.hidden = !data.grid;
    this.drawSummary();
    drawNotices(this.notices, desk);
    drawAnnotations(this.annotations, data.annotations);
    (data.grid ? this.grid : this.list).draw();
    this.card.draw();
    this.drawStatus();
  }

  drawStatus() {
    const { desk } = this;
    const focused = this.box.getRootNode().activeElement ?? document.activeElement;
    const keysAreOff = focused.matches(FIELDS) && "The keys are off while you are in a field. Esc returns to them.";
    const why = desk.rows.stretch.isLast
      ? "There is no next row here. Pick one to go on."
      : "More rows are on their way.";
    const words = [desk.message || keysAreOff || (desk.isAtEnd && why), savingInWords(desk.courier)].filter(Boolean);
    this.status.textContent = words.join(" ") || desk.data.status;
    this.status.dataset.waiting = waitingSteps.keys().length;
  }
}

const mounted = new Map(); // by the component's key

export default function (component) {
  const { key, parentElement, data } = component;
  if (!mounted.has(key)) mounted.set(key, data.view === undefined ? new Reminder() : new DeskPage());
  const page = mounted.get(key);
  if (page.box.parentNode !== parentElement) parentElement.append(page.box);
  page.receive(component);
  return () => {
    if (page.box.parentNode !== parentElement) return;
    page.stop();
    page.box.remove();
    mounted.delete(key);
  };
}
