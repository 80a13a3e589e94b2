// The sign-in form. It comes back, over the user's work, whenever the sign-in has ended.

import { onSignedOut, post } from "./api.js";
import { addressParts } from "./place.js";

const PLACE_AFTER_ISSUER = "lakeport.place";
const form = document.getElementById("sign-in");
const frame = document.getElementById("console");
const message = document.getElementById("sign-in-error");
const issuerButton = document.getElementById("use-issuer");
let login = null;

// A browser's windows share the cookie, so none may go on showing one login's work under another's.
const otherWindows = new BroadcastChannel("lakeport.login");
otherWindows.onmessage = ({ data }) => login !== null && data !== login && startOver();

export function loginName() {
  return login;
}

/** Calls `enter` once, when somebody is signed in. */
export async function requireSignIn(enter) {
  const accept = (name) => {
    otherWindows.postMessage(name);
    if (login !== null && login !== name) return location.reload();
    const isFirst = login === null;
    login = name;
    form.reset();
    [form.hidden, frame.hidden] = [true, false];
    if (isFirst) enter();
  };
  form.onsubmit = (submission) => {
    submission.preventDefault();
    attempt(submission.submitter, async () => accept(await signIn(Object.fromEntries(new FormData(form)))));
  };
  issuerButton.onclick = () => attempt(issuerButton, goToIssuer);
  onSignedOut(() => showForm("Your sign-in has ended. Your tabs and their text are kept."));

  const status = await serverStatus();
  issuerButton.hidden = !status.hasIssuer;
  const place = sessionStorage.getItem(PLACE_AFTER_ISSUER);
  sessionStorage.removeItem(PLACE_AFTER_ISSUER);
  if (place) history.replaceState(null, "", place);
  if (status.login === null) showForm("");
  else accept(status.login);
}

export async function signOut() {
  await post("sign-out");
  otherWindows.postMessage(null);
  startOver();
}

function startOver() {
  location.replace(location.pathname);
}

/** The page is served some seconds before the rest. */
async function serverStatus() {
  const waiting = document.getElementById("starting");
  for (;;) {
    try {
      const status = await (await post("status")).json();
      waiting.remove();
      return status;
    } catch (error) {
      waiting.textContent = error.status === 404 ? "The server is starting…" : error.message;
      await new Promise((wake) => setTimeout(wake, 1000));
    }
  }
}

/** A user of just one database is looked for in the one that the address names. */
async function signIn({ user, password, database, token }) {
  const pair = String.fromCharCode(...new TextEncoder().encode(`${user}:${password}`));
  const Authorization = token.trim() ? `Bearer ${token.trim()}` : `Basic ${btoa(pair)}`;
  const query = new URLSearchParams({ database: database || (addressParts()[1] ?? "") });
  return (await (await post(`sign-in?${query}`, { headers: { Authorization } })).json()).login;
}

async function goToIssuer() {
  const { address } = await (await post("issuer", { headers: {} })).json();
  sessionStorage.setItem(PLACE_AFTER_ISSUER, location.hash);
  location.assign(address);
}

async function attempt(button, step) {
  button.disabled = true;
  try {
    await step();
  } catch (error) {
    showForm(error.message);
  } finally {
    button.disabled = false;
  }
}

function showForm(text) {
  Object.assign(message, { hidden: !text, textContent: text });
  if (form.hidden) {
    [form.hidden, frame.hidden] = [false, true];
    form.elements.user.focus();
  }
}
