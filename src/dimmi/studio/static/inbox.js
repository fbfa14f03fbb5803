// The inbox: one message is open at a time, and each decision opens the next.
import { prepare, sentence } from "./marking.js";
import { $, $$, busy, get, keys, on, parsed, post, toast } from "./studio.js";

const done = []; // For undo: what each decision settled, and the message as it stood.
const skipped = new Set();
let version = 0; // Counts decisions, so that a list which was fetched before one is not shown after it.
let waiting;
let naming = false; // Until the form for a new intent is there, the letters of its name must not act as keys.

const current = () => $(".message.current");
const ticked = (message) => $$(".sentence", message).filter((row) => $("input", row).checked);

function open(message, focus = true) {
  if (!message) return;
  current()?.classList.remove("current");
  message.classList.add("current");
  $$(".sentence", message).forEach(prepare);
  if (focus) message.focus({ preventScroll: true }), message.scrollIntoView({ block: "nearest" });
}

// The open message stays where it is, with its edits, unless `afresh`.
async function refresh(afresh = false) {
  const asked = ++version;
  const fresh = parsed(await get("inbox/queue", { q: $("#like").defaultValue, skipped: Math.min(skipped.size, 1000) }));
  if (asked !== version) return;
  const kept = afresh ? null : current();
  const shown = new Set([...skipped, ...(kept ? $$(".sentence", kept).map((row) => row.dataset.key) : [])]);
  for (const message of $$(".message")) if (message !== kept) message.remove();
  const isNew = (message) => !$$(".sentence", message).some((row) => shown.has(row.dataset.key));
  $("#queue ol").append(...$$(".message", fresh).filter(isNew));
  $(".tally").replaceWith($(".tally", fresh));
  if (!kept) open($(".message"), !document.activeElement.closest("input, dialog"));
  keepReading();
}

// A search may find better matches once the whole log is read.
function keepReading() {
  clearTimeout(waiting);
  const untouched = () => $("#like").defaultValue && !document.body.dataset.touched;
  if ($("[data-reading]")) waiting = setTimeout(() => refresh(untouched()), 2000);
}

function drafted({ draft } = {}) {
  if (draft) $("#draft").innerHTML = draft;
  $("#undo").hidden = !done.length;
  for (const time of $$("time")) time.textContent = new Date(time.dataset.time * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

function leave(message) {
  const next = message.nextElementSibling ?? message.previousElementSibling;
  const wasOpen = message === current();
  message.classList.remove("current");
  message.remove();
  version++;
  if (wasOpen) open(next);
  if ($$(".message").length < 5 || $(".cluster", message)) refresh();
  else keepReading();
}

const decide = (path, lesson, note) => {
  const message = current();
  return busy(message, async () => {
    const sentences = ticked(message).map(sentence);
    if (!sentences.length) return toast("Tick at least one message.", "bad");
    const answer = await post(path, { sentences, ...lesson });
    done.push({ keys: answer.keys, message });
    drafted(answer);
    leave(message);
    toast(note);
  });
};
const teach = (intent, reply) => decide("inbox/teach", { intent, reply }, `In the draft: ${intent ?? "out of scope"}`);

async function undo() {
  const last = done.pop();
  if (!last) return;
  drafted(await post("inbox/undo", { keys: last.keys }));
  version++;
  const twin = $(`.message[data-key="${last.message.dataset.key}"]`);
  $("#queue ol").insertBefore(last.message, current());
  twin?.remove();
  open(last.message);
  toast("Undone.");
}

async function startIntent() {
  const message = current();
  naming = true;
  const html = await get("inbox/cluster", { text: $("textarea", message).defaultValue }).finally(() => (naming = false));
  const cluster = $(".cluster", parsed(html));
  if ($(".cluster", message)) return;
  for (const row of $$(".sentence", message)) $(`[data-key="${row.dataset.key}"]`, cluster)?.remove();
  $(".choices", message).before(cluster);
  $$(".sentence", cluster).forEach(prepare);
  $(".new-intent input", cluster).select();
}

const actions = {
  n: startIntent,
  o: () => teach(null),
  x: () => decide("inbox/dismiss", {}, "Dismissed"),
  s: () => (skipped.add(current().dataset.key), leave(current())),
};
on("click", "button[data-hotkey]", (button) => (button.dataset.intent ? teach(button.dataset.intent) : actions[button.dataset.hotkey]()));
on("click", ".message:not(.current)", (message) => open(message));
on("submit", ".other", (form, event) => {
  event.preventDefault();
  const typed = $("input", form).value.trim();
  const names = $$("#intents option").map((option) => option.value);
  const matches = names.filter((name) => name.toLowerCase().includes(typed.toLowerCase()));
  return teach(matches.length === 1 ? matches[0] : typed);
});
on("submit", ".new-intent", (form, event) => (event.preventDefault(), teach(form.intent.value.trim(), form.reply.value)));
on("reset", ".new-intent", (form) => (form.closest(".cluster").remove(), current().focus()));
on("keydown", ".message", (message, event) => {
  if (event.key === "Escape") event.target.closest(".new-intent")?.reset(), message.focus();
});
for (const type of ["keydown", "pointerdown"]) on(type, "body", (body) => (body.dataset.touched = "yes"));

on("click", "#undo", undo);
on("click", "[data-remove]", async (button) => (drafted(await post("inbox/undo", { keys: [button.dataset.remove] })), refresh()));
on("click", "#retrain", (button) => busy(button, async () => {
  $("#review").innerHTML = await post("inbox/retrain");
  $("#review").showModal();
}));
on("click", "#publish", (button) => busy(button, async () => {
  const answer = await post("inbox/publish", { digest: button.dataset.digest });
  done.length = 0;
  drafted(answer);
  $("#review").close();
  toast("Published.");
}));
on("click", "[data-release]", (button) => busy(button, async () => {
  drafted(await post("inbox/roll-back", { release: button.dataset.release }));
  toast("Rolled back. Its examples are in the draft again.");
}));
on("keydown", "#review", (_, event) => event.key.toLowerCase() === "p" && !event.ctrlKey && !event.metaKey && $("#publish").click());
$("#review").addEventListener("close", () => refresh(true));

const control = (selector) => (current() && !$(".cluster", current()) ? $(selector, current()) : null);
const press = (key) => [key, (event) => event.repeat || control(`[data-hotkey="${key}"]`)?.click()];
const move = (side) => () => open(current()?.[`${side}ElementSibling`]);
const choose = () => control(".other input")?.focus();
keys({
  ...Object.fromEntries([..."123nosx"].map(press)),
  j: move("next"),
  k: move("previous"),
  Enter: (event) => event.repeat || (control(".primary[data-intent]") ? control(".primary[data-intent]").click() : choose()),
  i: choose,
  e: () => current() && $("textarea", current()).focus(),
  u: undo,
  r: () => $("#retrain").click(),
  "/": () => $("#like").select(),
}, () => naming);
drafted();
open($(".message"), false);
keepReading();
