// Building the page. Text only ever goes in as text, so nothing from a file or a note can become markup.

/** An element. `tag` may end in classes, as in "span.badge.warning". Children that are empty or false are left out. */
function element(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes.filter(Boolean));
  for (const [property, value] of Object.entries(properties ?? {})) {
    if (property in made && property !== "list") made[property] = value;
    else made.setAttribute(property, value);
  }
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

/** A button that leaves the focus where it is, so that the next key is not taken for a second click. */
function button(tag, label, act, properties = {}) {
  const keepFocus = (event) => event.preventDefault();
  return element(tag, { type: "button", onclick: () => act(), onmousedown: keepFocus, ...properties }, label);
}

function keyButton(tag, label, key, act) {
  return button(tag, [element("span", {}, label), key && element("kbd", { ariaHidden: "true" }, key)], act);
}

function outsideLink(label, address) {
  return address ? element("a", { href: address, target: "_blank", rel: "noreferrer" }, label) : label;
}

function between(separator, parts) {
  return parts.filter(Boolean).flatMap((part, index) => (index ? [separator, part] : [part]));
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Fill a box again only if `facts` have changed, so that a click or a scroll in it is not lost to a reply. Says whether. */
function redraw(box, facts, children) {
  const signature = JSON.stringify(facts);
  if (box.signature === signature) return false;
  box.signature = signature;
  box.replaceChildren(...[children()].flat(Infinity).filter(Boolean));
  return true;
}

function setValue(field, value) {
  if (field.value !== value) field.value = value;
}
