// The chat widget. The server wraps this file in a function that is given the style sheet as STYLES.

const script = document.currentScript;
const socketUrl = new URL("web", script.src).href.replace(/^http/, "ws");
const located = (url) => (url.startsWith("/pictures/") ? new URL(`../..${url}`, script.src).href : url);
const options = script.dataset;

const WORDS = {
  en: {
    chat: "Chat", open: "Open the chat", unread: "Open the chat: new message", close: "Close the chat",
    message: "Type a message", send: "Send", you: "You:", bot: "Bot:", log: "Conversation", image: "Image",
    good: "Good answer", bad: "Bad answer", share: "Share my location", shared: "📍 My location",
    lost: "Your location is not available. Please type an address.",
    offline: "Reconnecting… Your messages will be sent.", fast: "Too many messages. Yours will be sent shortly.",
    long: "That message is too long.", refused: "That message could not be sent.",
    barred: "This chat is not available on this site.",
  },
  it: {
    chat: "Chat", open: "Apri la chat", unread: "Apri la chat: nuovo messaggio", close: "Chiudi la chat",
    message: "Scrivi un messaggio", send: "Invia", you: "Tu:", bot: "Bot:", log: "Conversazione", image: "Immagine",
    good: "Risposta utile", bad: "Risposta non utile", share: "Condividi la mia posizione", shared: "📍 La mia posizione",
    lost: "La tua posizione non è disponibile. Scrivi un indirizzo.",
    offline: "Riconnessione… I tuoi messaggi saranno inviati.", fast: "Troppi messaggi. I tuoi partiranno a breve.",
    long: "Il messaggio è troppo lungo.", refused: "Non è stato possibile inviare il messaggio.",
    barred: "Questa chat non è disponibile su questo sito.",
  },
};
const spoken = (options.language || document.documentElement.lang || navigator.language).slice(0, 2);
const words = { ...(WORDS[spoken] ?? WORDS.en), ...JSON.parse(options.words ?? "{}") };

const ICONS = {
  chat: "M12 3a9 9 0 1 1 0 18H3v-9a9 9 0 0 1 9-9zM8 12h.01M12 12h.01M16 12h.01",
  close: "M6 6l12 12M18 6L6 18",
  send: "M12 19V5M6 11l6-6 6 6",
  thumb: "M3 11h3v10H3zM9 11l4-8c2 0 3 1.5 2.5 3.5L15 9.5h4.5a2 2 0 0 1 2 2.4l-1.5 7.5a2 2 0 0 1-2 1.6H9z",
};
const MAX_TEXT = 10000;

// Everything is built as nodes, so no text is ever read as markup.

function make(tag, attributes = {}, ...children) {
  const svg = tag === "svg" || tag === "path";
  const node = svg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const icon = (name) => make("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, make("path", { d: ICONS[name] }));
const link = (href, ...children) =>
  /^\s*(?!https?:|mailto:|tel:)[^/?#]*:/i.test(href)
    ? make("span", {}, ...children)
    : make("a", { href, target: "_blank", rel: "noopener noreferrer" }, ...children);
const bubble = (who, ...children) =>
  make("div", { class: who === "you" ? "bubble mine" : "bubble" },
    make("span", { class: "unseen" }, `${words[who]} `), make("span", { dir: "auto" }, ...children));

function formatted(html) {
  const signs = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'", "&amp;": "&", "<br>": "\n" };
  const plain = (text) => text.replace(/&[#\w]+;|<br>/g, (sign) => signs[sign] ?? sign);
  const open = [make("span")];
  for (const piece of html.split(/(<\/?(?:b|i|code|a)(?: href="[^"]*")?>)/)) {
    const [, closing, tag, href] = piece.match(/^<(\/?)(b|i|code|a)(?: href="([^"]*)")?>$/) ?? [];
    if (!tag) open[0].append(plain(piece));
    else if (!closing) open.unshift(open[0].appendChild(href ? link(plain(href)) : make(tag)));
    else if (open.length > 1) open.shift();
  }
  return open.at(-1);
}

// What the browser remembers. A private window may refuse, and the chat then lasts as long as the page.

const random = (bytes) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");

function remembered(place, name, value) {
  try {
    const key = `dimmi ${name} ${socketUrl}`;
    if (value !== undefined) window[place].setItem(key, JSON.stringify(value));
    return JSON.parse(window[place].getItem(key));
  } catch {
    return value;
  }
}

let visitor = remembered("localStorage", "visitor");
let unsent = remembered("sessionStorage", "unsent") ?? [];

// The page.

const log = make("div", { class: "log", role: "log" });
const waiting = make("div", { class: "waiting" });
const typing = make("div", { class: "bubble typing", "aria-hidden": true, hidden: "" }, make("i"), make("i"), make("i"));
const scroll = make("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": words.log }, log, waiting, typing);
const notice = make("p", { class: "notice", role: "status" });
const input = make("textarea", {
  rows: 1, dir: "auto", placeholder: words.message, "aria-label": words.message, enterkeyhint: "send", autofocus: "",
  onkeydown: (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event),
});
const launcher = make("button", { class: "launcher", "aria-label": words.open, "aria-haspopup": "dialog", onclick: () => open() }, icon("chat"));
const panel = make("dialog", {
  "aria-labelledby": "title",
  onkeydown: (event) => event.key === "Escape" && panel.close(),
  onclose: () => {
    launcher.hidden = false;
    launcher.focus();
    remembered("sessionStorage", "open", false);
  },
},
  make("header", {},
    make("span", { class: "badge" }, icon("chat")),
    make("h2", { id: "title" }, options.title ?? words.chat),
    make("button", { class: "close", "aria-label": words.close, onclick: () => panel.close() }, icon("close"))),
  scroll,
  notice,
  make("form", { onsubmit: submit }, input, make("button", { class: "send", "aria-label": words.send }, icon("send"))));

const host = make("dimmi-chat", options.theme ? { "data-theme": options.theme } : {});
const root = host.attachShadow({ mode: "open" });
// A constructed sheet needs no `unsafe-inline` in the site's content security policy.
root.adoptedStyleSheets = [new CSSStyleSheet()];
root.adoptedStyleSheets[0].replaceSync(STYLES);
root.append(launcher, panel);

const phone = matchMedia("(max-width: 480px), (max-height: 420px)");
const toEnd = () => scroll.scrollTo(0, scroll.scrollHeight);

function open({ quietly = false } = {}) {
  if (quietly) panel.setAttribute("open", ""); // Without taking the focus from the page.
  else if (phone.matches) panel.showModal();
  else panel.show();
  launcher.hidden = true;
  launcher.className = "launcher";
  launcher.ariaLabel = words.open;
  remembered("sessionStorage", "open", true);
  visitor ??= remembered("localStorage", "visitor") ?? remembered("localStorage", "visitor", random(24));
  if (!socket) connect();
  toEnd();
}

function submit(event) {
  event.preventDefault();
  const text = input.value.trim().toWellFormed();
  if (text.length > MAX_TEXT) notice.textContent = words.long;
  else if (text) {
    input.value = "";
    say({ text });
  }
}

function choice(label, act) {
  return make("button", { onclick: () => { act(); (phone.matches ? scroll : input).focus(); } }, label);
}

function locate() {
  navigator.geolocation.getCurrentPosition(
    ({ coords: { latitude, longitude } }) => say({ location: { latitude, longitude } }),
    () => (notice.textContent = words.lost),
    { timeout: 15000 });
}

function rating(turn) {
  const thumb = (feedback, label) => make("button", {
    value: feedback, "aria-label": label, title: label, "aria-pressed": false, onclick: () => say({ feedback, turn }),
  }, icon("thumb"));
  return make("div", { class: "rating", "data-turn": turn, "aria-live": "off" }, thumb(1, words.good), thumb(-1, words.bad));
}

const shownAs = (said) => (said.location ? words.shared : (said.text ?? said.label ?? said.button));

function showSaid(said) {
  if (said.feedback) {
    for (const thumb of log.querySelectorAll(`[data-turn="${said.turn}"] button`)) {
      thumb.ariaPressed = Number(thumb.value) === said.feedback;
    }
  } else if (!said.start) {
    for (const old of log.querySelectorAll(".choices button")) old.disabled = true;
    log.append(bubble("you", shownAs(said)));
  }
}

async function showAnswer({ turn, replies }, live) {
  const answer = make("div", { class: "answer" });
  for (const reply of replies) {
    if (live && reply.pause) {
      typing.hidden = false;
      toEnd();
      await new Promise((done) => setTimeout(done, Math.min(reply.pause, 60) * 1000));
    }
    if (reply.image) answer.append(make("img", { src: located(reply.image), alt: reply.text || words.image, onload: toEnd }));
    if (reply.text) answer.append(bubble("bot", reply.html ? formatted(reply.html) : reply.text));
    const choices = reply.buttons.map(({ label, value, url }) =>
      url ? link(url, label) : choice(label, () => say({ button: value, label: label.slice(0, 500).toWellFormed() })));
    if (reply.location) choices.push(choice(words.share, locate));
    if (choices.length) answer.append(make("div", { class: "choices" }, ...choices));
    if (answer.firstChild && !answer.parentNode) log.append(answer);
    if (live) host.dispatchEvent(new CustomEvent("dimmi-reply", { detail: reply, bubbles: true }));
  }
  const ownThumbs = replies.some((reply) => reply.buttons?.some(({ label }) => label === "👍"));
  if (turn && options.feedback !== "off" && !ownThumbs) answer.append(rating(turn));
  if (live && !panel.open) {
    launcher.className = "launcher unread";
    launcher.ariaLabel = words.unread;
  }
}

// The connection. A message stays in `unsent`, and is sent again with its id, until it comes back in the history.

let socket, ready, answerDue, after = 0, failures = 0, showing = Promise.resolve();

function keepUnsent(messages) {
  unsent = remembered("sessionStorage", "unsent", messages);
  waiting.replaceChildren(...unsent.filter(shownAs).map((message) => bubble("you", shownAs(message))));
}

function say(content) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const id = content.start ? "start" : random(12);
  const message = { id, ...content, time_zone: zone, locale: navigator.language, language: options.language };
  keepUnsent([...unsent, message]);
  if (ready) {
    notice.textContent = "";
    socket.send(JSON.stringify(message));
  }
  if (!content.feedback) toEnd();
}

async function show(items, live) {
  log.ariaLive = live ? "polite" : "off"; // A screen reader should not recite the history.
  for (const item of items) {
    if (item.said) {
      keepUnsent(unsent.filter(({ id }) => id !== item.said.id));
      showSaid(item.said);
    } else await showAnswer(item, live);
    if (item.said?.feedback) continue;
    typing.hidden = !(item.said && (live || item.said.start));
    clearTimeout(answerDue);
    answerDue = setTimeout(() => (typing.hidden = true), 20000); // A bot may have nothing to say.
    toEnd();
  }
}

function connect() {
  let lastHeard = Date.now();
  const own = (socket = new WebSocket(socketUrl));
  // A laptop that slept, or a phone that changed network, has a dead socket and is not told.
  const watch = setInterval(() => {
    if (Date.now() - lastHeard > 60000) lost({});
    else if (ready) own.send('{"type":"ping"}');
  }, 20000);

  function lost({ code }) {
    clearInterval(watch);
    own.onclose = own.onmessage = null;
    own.close();
    ready = false;
    notice.textContent = words[{ 4403: "barred", 4429: "fast" }[code] ?? "offline"];
    const seconds = code === 4429 ? 5 : Math.min(0.5 * 2 ** failures++, 15);
    if (code !== 4403) setTimeout(connect, seconds * (750 + Math.random() * 500));
  }

  own.onclose = lost;
  own.onopen = () => own.send(JSON.stringify({ type: "hello", visitor, after }));
  own.onmessage = ({ data }) => {
    const frame = JSON.parse(data);
    lastHeard = Date.now();
    if (frame.type === "refused") {
      keepUnsent(unsent.filter(({ id }) => id !== frame.id));
      notice.textContent = words.refused;
    }
    if (frame.type !== "items") return;
    const live = ready || after > 0;
    after = frame.items.at(-1)?.number ?? after;
    showing = showing.then(() => show(frame.items, live)).catch(reportError);
    if (ready) return;
    [ready, failures, notice.textContent] = [true, 0, ""];
    const stored = new Set(frame.items.map((item) => item.said?.id));
    for (const message of unsent) if (!stored.has(message.id)) own.send(JSON.stringify(message));
    if (!after && !unsent.length) say({ start: true });
  };
}

function start() {
  document.body.append(host);
  keepUnsent(unsent);
  Object.assign(host, { open: () => open(), close: () => panel.close() });
  if (phone.matches) "open" in options && open();
  else if ("open" in options || remembered("sessionStorage", "open")) open({ quietly: true });
}
if (document.body) start();
else addEventListener("DOMContentLoaded", start);
