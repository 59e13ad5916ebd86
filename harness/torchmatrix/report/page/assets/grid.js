// The grid: cases by topic against releases, with its search and filters.

const FILTERS = ["q", "topic", "status", "kind", "device", "min", "max"];
const LINES_AT_ONCE = 80;
const NARROW_COLUMN = 27;

function gridView() {
  const [toolbar, tally, holder] = [filterBar(), h("p.tally", { role: "status" }), h("div")];
  const skip = h("button.jump", { onclick: () => holder.querySelector("a")?.focus() }, "Skip to the grid");
  let drawn;
  const update = (now) => {
    const filters = JSON.stringify(FILTERS.map((name) => now[name]));
    if (filters === drawn) return;
    drawn = filters;
    for (const control of toolbar.elements) control.value = now[control.name] ?? "";
    const shown = columnsBetween(now.min, now.max);
    const lines = matchingLines(now, shown);
    const clear = FILTERS.some((name) => now[name]) && h("a", { href: "#" }, "Clear filters");
    fill(tally, count(lines.length, "row"), clear && [" · ", clear]);
    fill(holder, lines.length ? table(lines, shown) : h("p.empty", "No measured case matches."), documented(now));
  };
  return { content: [skip, overview(), toolbar, h("div.key", legend(), tally), holder], update };
}

function filterBar() {
  const values = (name) => [...new Set(rows.map((row) => row[name]))].filter(Boolean).sort();
  const choice = (name, label, choices, all = "all") => choices.length > 1 && picker(name, label, [["", all], ...choices]);
  const same = (names) => names.map((name) => [name, name]);
  const releases = columns.map((column) => [column.name, column.label]);
  const statuses = Object.entries(STATUSES).map(([status, { word }]) => [status, word]);
  const oninput = ({ target }) => go({ q: target.value }, { replace: true });
  return h(
    "form.filters",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    h("input", { type: "search", name: "q", placeholder: "Search titles and error text", "aria-label": "Search", oninput }),
    choice("topic", "Topic", same(values("topic"))),
    choice("status", "Status", [...same(["unexpected", "changes"]), ...statuses]),
    choice("kind", "Kind", same(values("kind"))),
    choice("device", "Device", same([...new Set(rows.flatMap((row) => row.lines.map((line) => line.device)))])),
    choice("min", "From", releases, "oldest"),
    choice("max", "To", releases, "newest"),
  );
}

function legend() {
  const seen = new Map();
  for (const row of rows.filter((row) => !row.workaround_for)) {
    for (const line of row.lines.filter((line) => line.measured)) {
      for (const story of new Set(line.stories)) seen.set(tone(story, row), [story, row]);
    }
  }
  const words = { warns: "pass, with a warning", refused: "rightly refused" };
  const order = ["pass", "warns", "refused", ...Object.keys(STATUSES).slice(1)];
  return h(
    "ul.legend",
    order.filter((name) => seen.has(name)).map((name) => h("li", mark(...seen.get(name)), words[name] ?? STATUSES[name].word)),
    data.valueChanges.length > 0 && h("li", h("span.mark.pass.shifted", "Δ"), "a value changed"),
    data.surprises.length > 0 && h("li", h("span.mark.surprise", "!"), "unexpected"),
  );
}

function columnsBetween(min, max) {
  const ends = [columnsByName.get(min)?.position ?? 0, columnsByName.get(max)?.position ?? columns.length - 1];
  return columns.slice(Math.min(...ends), Math.max(...ends) + 1);
}

function matchingLines(now, shown) {
  const byTopic = new Map();
  for (const row of rows.filter((row) => rowMatches(row, now))) {
    if (!byTopic.has(row.topic)) byTopic.set(row.topic, []);
    byTopic.get(row.topic).push(...row.lines.filter((line) => lineMatches(line, now, shown)));
  }
  return [...byTopic.values()].flat();
}

function rowMatches(row, { q = "", topic, kind }) {
  if ((topic && row.topic !== topic) || (kind && row.kind !== kind)) return false;
  return q.toLowerCase().split(/\s+/).every((word) => !word || searchText(row).includes(word));
}

function searchText(row) {
  if (!row.searchText) {
    const stories = [...new Set(row.lines.flatMap((line) => line.stories))].filter(tested);
    const said = stories.flatMap((story) => [story.text, ...Object.values(story.warnings)]);
    row.searchText = [row.id, titleOf(row), row.cause, row.fix, row.documented, ...said].join("\n").toLowerCase();
  }
  return row.searchText;
}

/** A workaround has a row only when it surprises, and a device that never ran only when it is asked for. */
function lineMatches(line, { status, device }, shown) {
  const { row } = line;
  if (row.workaround_for && rowsById.has(row.workaround_for) && !line.stories.some(surprising)) return false;
  if (onlyDocumented(row) || (device ? line.device !== device : !line.measured && line !== row.lines[0])) return false;
  const stories = shown.map((column) => line.stories[column.position]);
  if (status === "unexpected") return stories.some(surprising);
  if (status === "changes") return bands(line, shown.filter((_, index) => tested(stories[index]))).length > 1;
  return !status || stories.some((story) => story.status === status);
}

function onlyDocumented(row) {
  return Boolean(row.documented) && !row.lines.some((line) => line.measured);
}

/** Rows are drawn as they near the screen, so that thousands of them cost no more than a hundred. */
function table(lines, shown) {
  const head = h("div.row.head", { role: "row" }, h("div.name", { role: "columnheader" }, "torch"), shown.map(columnHead));
  const grid = h("div.grid", { role: "table", "aria-label": "Results", style: `--columns: ${shown.length}` }, head);
  const end = h("div");
  let next = 0;
  const drawMore = () => {
    for (const line of lines.slice(next, next + LINES_AT_ONCE)) {
      const { topic } = line.row;
      if (topic !== (lines[next++ - 1]?.row.topic ?? "")) grid.append(topicRow(topic));
      grid.append(lineRow(line, shown));
    }
  };
  drawMore();
  const observer = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && drawMore(), { rootMargin: "1200px" });
  observer.observe(end);
  new ResizeObserver(() => grid.classList.toggle("narrow", head.lastChild.offsetWidth < NARROW_COLUMN)).observe(head.lastChild);
  const lightUp = ({ target }) => {
    const covered = target.closest(".band")?.covered ?? [];
    shown.forEach((column, index) => head.children[index + 1].classList.toggle("lit", covered.includes(column)));
  };
  for (const type of ["pointerover", "pointerleave", "focusin"]) grid.addEventListener(type, lightUp);
  grid.addEventListener("keydown", moveFocus);
  return [grid, end];
}

function columnHead(column) {
  const [, minor, patch] = column.label.match(/^(\d+\.\d+)(.*)$/) ?? [null, column.label, ""];
  const title = [column.name, column.python && `Python ${column.python}`].filter(Boolean).join(", ");
  return h("div.release", { role: "columnheader", title }, h("b", minor), h("small", patch));
}

function topicRow(topic) {
  return h("div.topic", { role: "row" }, h("div", { role: "rowheader" }, topic || "other"));
}

function lineRow(line, shown) {
  const { row, device } = line;
  const name = caseLink("a", { case: row.id, device }, device !== "cpu" && h("span.tag", device), titleOf(row));
  const header = h("div.name", { role: "rowheader", title: titleOf(row) }, name);
  return h("div.row", { role: "row", "data-case": row.id }, header, bands(line, shown).map((band) => bandCell(line, band)));
}

function bandCell(line, { story, shifted, columns: covered }) {
  const flag = surprising(story) ? "!" : "";
  const sign = shifted && story.status === "pass" ? "Δ" : symbol(story, line.row);
  const words = story.status === "pass" ? "" : story.text.replace(/^(not run|wrong): /, "");
  const classes = ["a.band", tone(story, line.row), flag && "surprise", shifted && "shifted"].filter(Boolean).join(".");
  const link = caseLink(classes, cellOf(line, covered[0]), h("b", flag, sign), words && h("span", words), h("small", span(covered)));
  link.covered = covered;
  link.tabIndex = -1;
  link.title = link.ariaLabel = `${span(covered)}: ${story.text}${flag && ` (${story.verdict})`}`;
  const openColumnUnderPointer = (event) => {
    if (!event.detail || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const { left, width } = link.getBoundingClientRect();
    const column = covered[Math.floor(((event.clientX - left) / width) * covered.length)] ?? covered[0];
    event.preventDefault();
    go(opening(cellOf(line, column)));
  };
  const cell = h("div", { role: "cell", "aria-colspan": covered.length, style: `grid-column: span ${covered.length}` }, link);
  cell.addEventListener("click", openColumnUnderPointer, { capture: true });
  return cell;
}

function moveFocus(event) {
  const from = event.target.closest("[role=row] > *");
  if (!from || !event.key.startsWith("Arrow") || event.altKey) return;
  const sibling = ["ArrowLeft", "ArrowUp"].includes(event.key) ? "previousElementSibling" : "nextElementSibling";
  let target = from[sibling];
  if (["ArrowUp", "ArrowDown"].includes(event.key)) {
    let row = from.parentElement[sibling];
    while (row && !row.matches("[data-case]")) row = row[sibling];
    const below = (cell) => !cell.matches(".name") && cell.offsetLeft + cell.offsetWidth > from.offsetLeft + 1;
    target = row && (from.matches(".name") ? row.firstChild : [...row.children].find(below));
  }
  event.preventDefault();
  target?.querySelector("a").focus();
}

function documented(now) {
  const found = rows.filter((row) => onlyDocumented(row) && !row.workaround_for && rowMatches(row, now));
  const item = (row) => h("li", caseLink("a", { case: row.id }, h("span.words", h("b", row.title), h("code", row.documented))));
  return (
    found.length > 0 &&
    !now.status &&
    h(
      "section.card.documented",
      h("h2", "Documented, not measured", h("span.total", found.length)),
      h("p", "These need a runtime that this run did not have. Each shows the result that its header documents."),
      h("ul.findings", found.map(item)),
    )
  );
}
