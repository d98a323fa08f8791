// What the browser remembers. A step is written here before anything else happens, and stays until the server has
// saved it or the curator discards it. So it outlasts a reload, a closed tab and a restart of the server.

/** Records of one kind in the browser's storage, each under a key of its own so that tabs do not overwrite each other. */
class Shelf {
  constructor(storage, kind) {
    this.storage = storage;
    this.prefix = `gofunc:${kind}:`;
  }

  get(key) {
    return JSON.parse(this.storage.getItem(this.prefix + key));
  }

  set(key, record) {
    this.storage.setItem(this.prefix + key, JSON.stringify(record));
  }

  remove(key) {
    this.storage.removeItem(this.prefix + key);
  }

  keys() {
    const own = Object.keys(this.storage).filter((key) => key.startsWith(this.prefix));
    return own.map((key) => key.slice(this.prefix.length));
  }

  /** Oldest first. */
  all() {
    const records = this.keys().map((key) => this.get(key));
    return records.filter(Boolean).sort((first, second) => first.made - second.made);
  }
}

const waitingSteps = new Shelf(localStorage, "waiting");
const refusedSteps = new Shelf(localStorage, "refused");
const tabMemory = new Shelf(sessionStorage, "tab");

/** What was typed on rows and is not yet part of a decision, by the row's key. */
function typedIn(project) {
  return new Shelf(localStorage, `typed:${project}`);
}

function newStepId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Steps are sent in this order, so it must grow even if the clock is set back. */
function nextMoment() {
  return Math.max(Date.now(), ...waitingSteps.all().map((step) => step.made + 1));
}

const NAME_COOKIE = "gofunc_curator";
const NAME_SECONDS = 365 * 24 * 60 * 60;

function rememberedName() {
  const cookie = document.cookie.split("; ").find((part) => part.startsWith(`${NAME_COOKIE}=`));
  return cookie ? decodeURIComponent(cookie.slice(NAME_COOKIE.length + 1)) : "";
}

function rememberName(name) {
  document.cookie = `${NAME_COOKIE}=${encodeURIComponent(name)}; path=/; max-age=${NAME_SECONDS}; samesite=strict`;
}
