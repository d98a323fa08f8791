// In a list that decisions re-rank, the rows that keep their order: those that the curator has passed, the one in hand
// and the next few. All other rows come after these, so a row that rises is never put where it would be missed.

const PINNED_AHEAD = 5;

class Trail {
  constructor(keys = []) {
    this.keys = keys;
    this.version = Date.now(); // above any that a reply from before a reload could name
    this.pinnedAt = new Map(); // the version at which each key was added
  }

  /** Each key's place in the list. They are negative, and below any that the server gives. */
  get places() {
    return new Map(this.keys.map((key, position) => [key, position + Number.MIN_SAFE_INTEGER]));
  }

  /** The keys that the request with this version did not have. */
  newerThan(version) {
    return [...this.pinnedAt].flatMap(([key, pinned]) => (pinned > version ? [key] : []));
  }

  /** Add the keys that are not here yet: just before another key, or else at the end. */
  pin(keys, before = null) {
    const known = new Set(this.keys);
    const added = keys.filter((key) => !known.has(key));
    if (!added.length) return;
    this.version += 1;
    added.forEach((key) => this.pinnedAt.set(key, this.version));
    this.keys.splice(known.has(before) ? this.keys.indexOf(before) : this.keys.length, 0, ...added);
  }

  /** Let go of the keys that come after one, unless they are to stay. */
  releaseAfter(lastKey, stays) {
    const last = this.keys.indexOf(lastKey);
    if (last >= 0) this.keys = this.keys.filter((key, position) => position <= last || stays(key));
  }
}
