// The report reads without this, except for the packed pages of a large fleet.

async function unpack(page) {
  const bytes = Uint8Array.from(atob(page.dataset.packed), (letter) => letter.charCodeAt(0));
  delete page.dataset.packed;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  page.innerHTML = await new Response(stream).text();
}

async function follow() {
  const id = location.hash.slice(1);
  const page = document.getElementById(id.split("-")[0]);
  for (const other of document.querySelectorAll(".shown")) other.classList.remove("shown");
  if (!page) return;
  page.classList.add("shown");
  if (page.dataset.packed) await unpack(page);
  const target = document.getElementById(id);
  if (target?.matches("details")) target.open = true;
  if (target === page) scrollTo(0, 0);
  else target?.scrollIntoView({ block: target.matches(".node") ? "center" : "start", inline: "center" });
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const sign = heading.ariaSort === "descending" || (!heading.ariaSort && !heading.matches(".num")) ? 1 : -1;
  const cell = (row) => row.cells[heading.cellIndex].textContent.trim();
  const value = (row) => parseFloat(cell(row).replace(/[,<>]/g, ""));
  // Unknown values stay last in both directions.
  const compare = heading.matches(".num")
    ? (a, b) => isNaN(value(a)) - isNaN(value(b)) || sign * (value(a) - value(b))
    : (a, b) => sign * cell(a).localeCompare(cell(b), undefined, { numeric: true });
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  body.append(...[...body.rows].sort(compare));
}

function copy(button) {
  getSelection().selectAllChildren(button.closest(".yaml").querySelector("pre"));
  // The clipboard API is not offered to every page that is opened from a file.
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
}

addEventListener("hashchange", follow);
addEventListener("click", ({ target }) => {
  if (target.matches("th button")) sortBy(target.parentElement);
  if (target.matches(".yaml button")) copy(target);
});
addEventListener("input", ({ target }) => {
  if (!target.matches("[type=search]")) return;
  for (const row of target.closest(".card").querySelectorAll("tbody tr"))
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(target.value.trim().toLowerCase());
});
document.documentElement.classList.add("scripted");
follow();
