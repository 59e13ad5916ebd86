// The grid: cases by topic against releases.

const LINES_AT_ONCE = 80;
const FEW_COLUMNS = 10;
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
    order
      .filter((name) => seen.has(name))
      .map((name) => h("li", mark(...seen.get(name)), words[name] ?? STATUSES[name].word)),
    data.valueChanges.length > 0 && h("li", h("span.mark.pass.shifted", "Δ"), "a value changed"),
    data.surprises.length > 0 && h("li", h("span.mark.surprise", "!"), "unexpected"),
  );
}

/** Rows are drawn as they near the screen, so that thousands of them cost no more than a hundred. */
function table(lines, shown) {
  const head = h(
    "div.row.head",
    { role: "row" },
    h("div.name", { role: "columnheader" }, "torch"),
    shown.map(columnHead),
  );
  const grid = h("div.grid", { role: "table", "aria-label": "Results", style: `--columns: ${shown.length}` }, head);
  const end = h("div");
  let next = 0;
  const drawMore = () => {
    for (const line of lines.slice(next, next + LINES_AT_ONCE)) {
      const { topic } = line.row;
      if (topic !== (lines[next - 1]?.row.topic ?? "")) grid.append(topicRow(topic));
      grid.append(lineRow(line, shown));
      next++;
    }
    return next < lines.length;
  };
  drawMore();
  whileNear(end, drawMore);
  grid.classList.toggle("roomy", shown.length <= FEW_COLUMNS);
  new ResizeObserver(() => grid.classList.toggle("narrow", head.lastChild.offsetWidth < NARROW_COLUMN)).observe(
    head.lastChild,
  );
  const lightUp = ({ target }) => {
    const covered = target.closest(".band")?.covered ?? [];
    shown.forEach((column, index) => head.children[index + 1].classList.toggle("lit", covered.includes(column)));
  };
  for (const type of ["pointerover", "pointerleave", "focusin"]) grid.addEventListener(type, lightUp);
  grid.addEventListener("keydown", moveFocus);
  return [grid, end];
}

/** Calls `act` for as long as the element is near the screen, until it returns false. */
function whileNear(element, act) {
  const check = (seen, observer) => {
    if (!seen.at(-1).isIntersecting) return;
    observer.disconnect();
    if (act()) observer.observe(element);
  };
  new IntersectionObserver(check, { rootMargin: "1200px" }).observe(element);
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
  return h(
    "div.row",
    { role: "row", "data-case": row.id },
    header,
    bands(line, shown).map((band) => bandCell(line, band)),
  );
}

function bandCell(line, { story, shifted, columns: covered }) {
  const flag = surprising(story) ? "!" : "";
  const sign = shifted && story.status === "pass" ? "Δ" : symbol(story, line.row);
  const words =
    story.status === "pass" ? Object.values(story.warnings)[0] : story.text.replace(/^(not run|wrong): /, "");
  const classes = ["a.band", tone(story, line.row), flag && "surprise", shifted && "shifted"].filter(Boolean).join(".");
  const link = caseLink(
    classes,
    cellOf(line, covered[0]),
    h("b", flag, sign),
    words && h("span", words),
    h("small", span(covered)),
  );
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
  const cell = h(
    "div",
    { role: "cell", "aria-colspan": covered.length, style: `grid-column: span ${covered.length}` },
    link,
  );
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
  const item = (row) =>
    h("li", caseLink("a", { case: row.id }, h("span.words", h("b", row.title), h("code", row.documented))));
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
