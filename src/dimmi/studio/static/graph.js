// The dialog's drawing. The server lays it out; this asks for a view of it, and moves over it.
import { $, $$, keys, on, post } from "./studio.js";

const canvas = $("#canvas");
const view = { folds: {} };
const READABLE = 0.72;
let matches = [], scale = 1, asked = 0, dragged = false;

const boxOf = (name) => $$(".node", canvas).find((node) => node.dataset.name === name)?.querySelector(".box");

function zoom(to) {
  const middle = [canvas.scrollLeft + canvas.clientWidth / 2, canvas.scrollTop + canvas.clientHeight / 2];
  const old = scale, svg = canvas.firstElementChild;
  scale = Math.min(Math.max(to, 0.1), 1.6);
  svg.style.width = `${svg.viewBox.baseVal.width * scale}px`;
  canvas.scrollTo(middle[0] * scale / old - canvas.clientWidth / 2, middle[1] * scale / old - canvas.clientHeight / 2);
}

// Shows as many of these nodes as stay readable together, the last ones first.
function frame(names, rescale) {
  const boxes = names.map(boxOf).filter(Boolean).map((box) => box.getBBox());
  const [width, height] = [canvas.clientWidth - 48, canvas.clientHeight - 48];
  for (; boxes.length && width > 0; boxes.shift()) {
    const [left, top] = [Math.min(...boxes.map((b) => b.x)), Math.min(...boxes.map((b) => b.y))];
    const [right, bottom] = [Math.max(...boxes.map((b) => b.x + b.width)), Math.max(...boxes.map((b) => b.y + b.height))];
    const fits = Math.min(width / (right - left), height / (bottom - top), 1);
    if (fits < (rescale ? READABLE : scale) && boxes.length > 1) continue;
    if (rescale) zoom(fits);
    return canvas.scrollTo((left + right) * scale / 2 - canvas.clientWidth / 2, (top + bottom) * scale / 2 - canvas.clientHeight / 2);
  }
}

// The node `still` keeps its place on the screen, whatever folds around it.
export async function draw(changes = {}, still = view.picked) {
  const mine = ++asked;
  const drawn = await post("try/graph", Object.assign(view, changes));
  if (mine !== asked) return false;
  const was = boxOf(still)?.getBoundingClientRect();
  canvas.innerHTML = drawn.svg;
  zoom(scale);
  const is = was && boxOf(still)?.getBoundingClientRect();
  if (is) canvas.scrollBy(is.x - was.x, is.y - was.y);
  matches = drawn.matches;
  const place = matches.indexOf(view.picked) + 1;
  $("#found").textContent = !view.search ? "" : place ? `${place} of ${matches.length}` : `${matches.length} found`;
  $("#source").hidden = !drawn.source;
  $("#source h2").textContent = view.picked;
  $("#source pre").textContent = drawn.source;
  return true;
}

export const follow = () => frame(view.picked ? [view.picked] : [...(view.earlier ?? []).slice(-1), ...(view.fired ?? [])], true);

export async function light(turn, earlier) {
  const { fired = [], refused = {}, waiting = null } = turn ?? {};
  if (await draw({ fired, refused, waiting, earlier, picked: null, folds: {} })) follow();
}

export async function pick(name) {
  const folds = boxOf(name) ? view.folds : Object.fromEntries(Object.entries(view.folds).filter(([, open]) => open));
  if (!(await draw({ picked: name, folds }, name))) return;
  const [box, around] = [boxOf(name)?.getBoundingClientRect(), canvas.getBoundingClientRect()];
  if (box && (box.top < around.top || box.bottom > around.bottom || box.left < around.left || box.right > around.right)) frame([name], true);
}

function fold(node) {
  const name = node?.dataset.name, sign = node && $(".fold", node)?.textContent;
  if (sign) return draw({ folds: { ...view.folds, [name]: sign.startsWith("+") } }, name);
}

canvas.addEventListener("click", (event) => {
  event.preventDefault();
  const node = event.target.closest(".node");
  if (dragged) return;
  if (event.target.closest(".fold, .run")) fold(node);
  else pick(event.target.dataset.node ?? node?.dataset.name ?? null);
});
canvas.addEventListener("pointerdown", () => (dragged = false));
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1 || event.pointerType !== "mouse") return;
  dragged ||= Math.hypot(event.movementX, event.movementY) > 2;
  canvas.scrollBy(-event.movementX, -event.movementY);
});
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(scale * Math.exp(-event.deltaY / 300));
}, { passive: false });

canvas.addEventListener("keydown", (event) => {
  const nodes = $$(".node", canvas), at = nodes.findIndex((node) => node.dataset.name === view.picked);
  const here = nodes[at], deeper = (node) => node.dataset.depth - here.dataset.depth;
  const go = (node) => node && pick(node.dataset.name);
  const act = {
    ArrowDown: () => go(nodes.slice(at + 1).find((node) => deeper(node) <= 0)),
    ArrowUp: () => go(nodes.slice(0, at).findLast((node) => deeper(node) <= 0)),
    ArrowLeft: () => go(nodes.slice(0, at).findLast((node) => deeper(node) < 0)),
    ArrowRight: () => (nodes[at + 1] && deeper(nodes[at + 1]) > 0 ? go(nodes[at + 1]) : fold(here)),
    " ": () => fold(here),
    Enter: () => $("[data-node]", here) && pick($("[data-node]", here).dataset.node),
    Escape: () => pick(null),
  }[event.key];
  if (!act || event.target !== canvas || event.altKey) return;
  event.preventDefault();
  if (here) act();
  else if (event.key !== "Escape") go($(".lit", canvas) ?? nodes[0]);
});

on("input", "#search", async (field) => (await draw({ search: field.value })) && pick(matches[0] ?? null));
on("keydown", "#search", (_, event) => {
  if (event.key !== "Enter" || !matches.length) return;
  pick(matches.at((matches.indexOf(view.picked) + (event.shiftKey ? -1 : 1)) % matches.length));
});
on("click", "[data-zoom]", ({ dataset }) =>
  zoom(scale * dataset.zoom || Math.min(canvas.clientWidth / canvas.firstElementChild.viewBox.baseVal.width, 1)));
on("click", "#whole", async (button) => {
  button.ariaPressed = !view.whole;
  if (await draw({ whole: !view.whole, folds: {} })) follow();
});
on("click", "#source button", () => pick(null));
keys({ "/": () => $("#search").focus() });
