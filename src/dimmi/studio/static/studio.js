// What every page shares: requests, notices, keys, and the top bar.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const parsed = (html) => make("template", { innerHTML: html }).content;
export const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));
export const remember = (name, value) => (document.cookie = `dimmi_${name}=${encodeURIComponent(value)}; max-age=31536000; samesite=lax`);

// One thing at a time, so that a quick second key or message acts on what the first one led to.
let pending = Promise.resolve();
export function inTurn(work) {
  const done = pending.then(work);
  pending = done.catch(() => {});
  return done.then();
}

async function request(path, query, options) {
  const address = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  if (!address.searchParams.has("bot")) address.searchParams.set("bot", document.body.dataset.bot);
  const response = await fetch(address, options).catch(() => {
    throw new Error("The studio does not answer. Is it still running?");
  });
  const text = await response.text();
  const content = text && response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  if (response.status === 401) location.reload();
  if (!response.ok) throw new Error(content.detail ?? `The server failed (${response.status}). Its log says why.`);
  return content;
}

// Both give parsed JSON or text. A refusal throws, and is shown as a toast unless it is caught.
export const get = (path, query = {}) => request(path, query);
export const post = (path, body = {}) =>
  request(path, {}, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Dimmi-Studio": "1" },
    body: JSON.stringify(body),
  });

const toasts = $("#toasts");
export function toast(text, tone = "") {
  const note = make("p", { className: `toast ${tone}`, textContent: text });
  const top = $("dialog[open]") ?? document.body; // An open dialog hides all else.
  if (toasts.parentElement !== top) top.append(toasts);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), tone === "bad" ? 9000 : 5000);
}

// Also for elements that are added later.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

// Single keys, which rest while the user types in a field or works a control with them.
export function keys(handlers, resting = () => false) {
  document.addEventListener("keydown", (event) => {
    const taken = ["Enter", " "].includes(event.key) ? "input, textarea, select, button, a, summary" : "input, textarea, select";
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(taken) || $("dialog[open]") || resting()) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key; // The page shows them as capitals.
    if (!Object.hasOwn(handlers, key)) return;
    event.preventDefault();
    handlers[key](event);
  });
}

export async function busy(button, work) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    return await work();
  } finally {
    button.ariaBusy = null;
  }
}

addEventListener("unhandledrejection", (event) => toast(event.reason.message, "bad"));
on("change", "#switcher", (list) => location.assign(`${list.dataset.page}${new URLSearchParams({ bot: list.value })}`));
on("click", "#theme", () => {
  const root = document.documentElement.dataset;
  const dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
  remember("theme", root.theme);
});
on("click", "#sign-out", () => post("sign-out").then(() => location.reload()));
on("submit", "#sign-in", async (form, event) => {
  event.preventDefault();
  await post("sign-in", { token: form.token.value });
  location.reload();
});
