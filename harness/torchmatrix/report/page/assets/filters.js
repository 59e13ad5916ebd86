// The search and the filters, and which lines of the grid they leave.

const FILTERS = ["q", "topic", "status", "kind", "device", "min", "max"];

function filterBar() {
  const values = (name) => [...new Set(rows.map((row) => row[name]))].filter(Boolean).sort();
  const choice = (name, label, choices, all = "all") =>
    choices.length > 1 && picker(name, label, [["", all], ...choices]);
  const same = (names) => names.map((name) => [name, name]);
  const releases = columns.map((column) => [column.name, column.label]);
  const statuses = Object.entries(STATUSES).map(([status, { word }]) => [status, word]);
  const oninput = ({ target }) => go({ q: target.value }, { replace: true });
  return h(
    "form.filters",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    h("input", {
      type: "search",
      name: "q",
      placeholder: "Search titles and error text",
      "aria-label": "Search",
      oninput,
    }),
    choice("topic", "Topic", same(values("topic"))),
    choice("status", "Status", [...same(["unexpected", "changes"]), ...statuses]),
    choice("kind", "Kind", same(values("kind"))),
    choice("device", "Device", same([...new Set(rows.flatMap((row) => row.lines.map((line) => line.device)))])),
    choice("min", "From", releases, "oldest"),
    choice("max", "To", releases, "newest"),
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
  return q
    .toLowerCase()
    .split(/\s+/)
    .every((word) => !word || searchText(row).includes(word));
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
  if (status === "changes")
    return (
      bands(
        line,
        shown.filter((_, index) => tested(stories[index])),
      ).length > 1
    );
  return !status || stories.some((story) => story.status === status);
}
