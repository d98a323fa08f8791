// Talking to the server. There is one request at a time, and it says all that the browser still needs, with every step
// that is not yet saved. So a request or a reply that is lost only has to be made again.

const RESEND_MS = 3000;
const POLL_MS = 4000; // how soon a colleague's decisions show
const MOST_STEPS_AT_ONCE = 50;

class Courier {
  /** `client` says what else it `wants()`, whether it `isHungry()` for it now, and can `draw()`. */
  constructor(client) {
    this.client = client;
    this.unanswered = null;
    this.lastHeard = Date.now();
    this.isCutOff = false;
    this.timer = setInterval(() => this.tick(), 500);
  }

  stop() {
    clearInterval(this.timer);
  }

  tick() {
    const now = Date.now();
    if (this.unanswered && now - this.unanswered.sent > RESEND_MS) {
      this.unanswered = null;
      this.isCutOff = true;
      this.client.draw();
      this.send();
    } else if (this.client.polls && !document.hidden && now - this.lastHeard > POLL_MS) {
      this.send();
    } else {
      this.sendIfNeeded();
    }
  }

  sendIfNeeded() {
    if (waitingSteps.keys().length || this.client.isHungry()) this.send();
  }

  send() {
    if (this.unanswered) return;
    this.unanswered = { id: newStepId(), sent: Date.now() };
    const steps = waitingSteps.all().slice(0, MOST_STEPS_AT_ONCE);
    this.deliver("request", { id: this.unanswered.id, steps, ...this.client.wants() });
  }

  /** Take the server's answers to steps. Returns what it has to tell of those that it saved. */
  receive(component) {
    const { answered, answers } = component.data;
    this.deliver = component.setTriggerValue;
    if (answered !== this.lastAnswered) {
      this.lastAnswered = answered;
      this.lastHeard = Date.now();
      this.isCutOff = false;
    }
    if (answered === this.unanswered?.id) this.unanswered = null;
    const messages = [];
    for (const answer of answers) {
      const step = waitingSteps.get(answer.id);
      if (answer.saved) refusedSteps.remove(answer.id);
      if (!step) continue;
      if (answer.saved) messages.push(answer.message);
      else refusedSteps.set(step.id, { ...step, cause: answer.message, unseen: answer.unseen });
      waitingSteps.remove(step.id);
    }
    return messages.filter(Boolean);
  }
}
