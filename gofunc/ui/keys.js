// Sends the curator's keys one at a time, each with the turn of the row that is on screen. Streamlit's own
// shortcuts can merge or drop keys that come quickly, which would shift every later decision by a row.
const state = { typed: [], sent: null, timer: null, component: null };

function dropTyped() {
  const count = state.typed.splice(0).length;
  const notice = state.component.parentElement.querySelector("span");
  notice.textContent = count ? `${count} keys typed ahead were ignored, as the queue did not move on as shown.` : "";
}

function sendNext() {
  if (state.sent !== null || !state.typed.length) return;
  const { data, setTriggerValue } = state.component;
  state.sent = data.answered;
  state.timer = setTimeout(() => { state.sent = null; dropTyped(); }, 10000);
  setTriggerValue("press", { key: state.typed.shift(), turn: data.turn });
}

function onKey(event) {
  const key = event.key.toUpperCase();
  if (event.target.closest("input:not([type=checkbox]), textarea, select, [contenteditable], [role=listbox]")) {
    if (key === "ESCAPE") event.target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || (key !== "N" && !state.component.data.keys.includes(key))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (key === "N") {
    if (state.sent === null) document.querySelector("input[aria-label=Note]")?.focus();
  } else if (!event.repeat) {
    state.typed.push(key);
    sendNext();
  }
}

export default function (component) {
  state.component = component;
  if (state.sent !== null && component.data.answered !== state.sent) {
    clearTimeout(state.timer);
    state.sent = null;
    if (component.data.asShown && state.typed.length) setTimeout(sendNext);
    else dropTyped();
  }
  window.addEventListener("keydown", onKey, true);
  return () => window.removeEventListener("keydown", onKey, true);
}
