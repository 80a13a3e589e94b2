// Small parts of a page. Strings always become text nodes: nothing in the console is parsed as HTML.

/** An element such as `el("button.primary", {onclick}, "Run")`. Children that are false or null are left out. */
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length > 0) element.classList.add(...classes);
  element.append(...children.filter((child) => child !== false && child !== null));
  return element;
}

export function note(text) {
  return el("p.note", {}, text);
}

export function failure(text) {
  return el("p.error", { role: "alert" }, text);
}

export function badge(word) {
  const element = el("span.badge", {}, word);
  element.dataset.word = word.toLowerCase();
  return element;
}

export function card(title, ...content) {
  return el("section.card", {}, el("h2", {}, title), ...content);
}

export function heading(title, subtitle, ...actions) {
  return el("div.heading", {}, el("div", {}, el("h1", {}, title), el("p.muted", {}, subtitle)), ...actions);
}

/** A place that says "Loading" until the promise gives its content, or an error. */
export function later(promise) {
  const place = el("div", { ariaBusy: "true" }, note("Loading…"));
  promise
    .catch((error) => failure(error.message))
    .then((content) => {
      place.replaceChildren(content);
      place.ariaBusy = null;
    });
  return place;
}

/** Figures side by side, each as `[title, value, format]`. A null is one that is unknown or withheld. */
export function facts(list) {
  const fact = ([title, value, format]) =>
    el("div.card", {}, el("dt", {}, title), el("dd", {}, value === null ? "–" : format(value)));
  return el("dl.facts", {}, ...list.map(fact));
}

export function labelled(text, control) {
  return el("label.field", {}, el("span", {}, text), control);
}

/** A row of tabs that the arrow keys move along. */
export function tabRow(...buttons) {
  const onkeydown = ({ key, target }) => {
    const all = [...row.querySelectorAll("[role=tab]")];
    const next = all[all.indexOf(target) + { ArrowLeft: -1, ArrowRight: 1 }[key]];
    next?.click();
    next?.focus();
  };
  const row = el("div.tabs", { role: "tablist", onkeydown }, ...buttons);
  return row;
}

/** A row of tabs, and the place of their content, which is made when a tab is first chosen and then kept. */
export function tabs(makers) {
  const place = el("div.panel", { role: "tabpanel" });
  const panels = new Map();
  const buttons = Object.entries(makers).map(([title, make]) => {
    const onclick = () => {
      buttons.forEach((button) => (button.ariaSelected = String(button.textContent === title)));
      if (!panels.has(title)) panels.set(title, place.appendChild(el("div", {}, make())));
      panels.forEach((panel, name) => (panel.hidden = name !== title));
    };
    return el("button", { role: "tab", onclick }, title);
  });
  buttons[0].click();
  return [tabRow(...buttons), place];
}

/** Copies what `make` gives, by kind of content, and says so on the button. */
export function copyButton(title, make) {
  const onclick = async ({ target }) => {
    target.textContent = (await copy(make())) ? "Copied" : "The browser refused";
    setTimeout(() => (target.textContent = title), 2000);
  };
  return el("button", { onclick, type: "button" }, title);
}

export function copy(contents) {
  const blobs = Object.entries(contents).map(([type, text]) => [type, new Blob([text], { type })]);
  return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]).then(
    () => true,
    () => false,
  );
}

/** Runs a button's work, one at a time, and shows its error in `place`. */
export function action(place, work) {
  return async (event) => {
    event.preventDefault();
    const button = event.submitter ?? event.currentTarget;
    button.disabled = true;
    place.replaceChildren();
    try {
      await work();
    } catch (error) {
      place.replaceChildren(failure(error.message));
    } finally {
      button.disabled = false;
    }
  };
}

/**
 * A place that shows what `load` gives, anew every few seconds. It holds still under the pointer and the keyboard, so
 * that a click hits the row that was seen. Its `update` loads at once.
 */
export function live(load, signal) {
  const place = later(load(false));
  const update = async (inBackground = false) => {
    const isInUse = () => inBackground && place.matches(":hover, :focus-within");
    if (isInUse()) return;
    const content = await load(inBackground).catch((error) => failure(error.message));
    if (isInUse() || signal.aborted || content.isEqualNode(place.firstChild)) return;
    const { scrollLeft, scrollTop } = place.firstChild;
    place.replaceChildren(content);
    content.scrollTo(scrollLeft, scrollTop);
  };
  poll(place, signal, () => update(true));
  return Object.assign(place, { update });
}

/** Takes the step every few seconds while `place` can be seen, until the signal ends it. */
export async function poll(place, signal, step) {
  while (!signal.aborted) {
    await new Promise((wake) => setTimeout(wake, 2000));
    if (!signal.aborted && !document.hidden && place.checkVisibility()) await step();
  }
}
