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

/** A row of tabs, and the place of their content, which is made whenever a tab is chosen. */
export function tabs(makers) {
  const panel = el("div.panel", { role: "tabpanel" });
  const buttons = Object.entries(makers).map(([title, make]) => {
    const onclick = () => {
      buttons.forEach((button) => (button.ariaSelected = String(button.textContent === title)));
      panel.replaceChildren(make());
    };
    return el("button", { role: "tab", onclick }, title);
  });
  buttons[0].click();
  return [el("div.tabs", { role: "tablist" }, ...buttons), panel];
}

export function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
