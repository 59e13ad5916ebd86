// History: the kept runs as charts and a table, and when each unexpected result first appeared.

const CHART = { width: 480, height: 130, left: 44, top: 8, bottom: 20 };

function historyView() {
  const cells = [
    ["passed", "pass", (run) => run.tested - run.failed],
    ["failed", "error", (run) => run.failed],
    ["unavailable", "unavailable", (run) => run.unavailable],
  ];
  const oldestFirst = data.surprises.toSorted((a, b) => a.since.localeCompare(b.since));
  const content = [
    h("div.intro", h("h1", "History"), h("p", h("span", count(data.runs.length, "kept run")))),
    h(
      "div.cards",
      chart("Unexpected results", [["unexpected or flaky", "crash", (run) => run.surprising]]),
      chart("Cells", cells),
    ),
    card("Unexpected results, oldest first", oldestFirst, findingItem),
    h("section.card", h("h2", "Runs"), h("div.scroller", { tabindex: 0 }, runTable())),
  ];
  return { content };
}

/** Stacked bars, one for each run. A layer is [label, tone, how to count it]. */
function chart(title, layers) {
  const { width, height, left, top, bottom } = CHART;
  const total = (run) => layers.reduce((sum, [, , measure]) => sum + measure(run), 0);
  const highest = Math.max(1, ...data.runs.map(total));
  const y = (value) => height - bottom - (value / highest) * (height - bottom - top);
  const step = (width - left) / Math.max(data.runs.length, 12);
  const bar = (run, index) => {
    let sum = 0;
    const box = { x: left + index * step + step * 0.1, width: step * 0.8 };
    const parts = layers.map(([, tone, measure]) =>
      h(`rect.${tone}`, { ...box, y: y((sum += measure(run))), height: y(0) - y(measure(run)) }),
    );
    const counts = layers.map(([label, , measure]) => `${measure(run)} ${label}`).join(", ");
    return h(
      "g.bar",
      h("title", `${dateAndTime(run.started)}: ${counts}`),
      parts,
      h("rect.base", { ...box, y: y(0), height: 2 }),
    );
  };
  const level = (value) => [
    h("line", { x1: left, x2: width, y1: y(value), y2: y(value) }),
    h("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value),
  ];
  const period = [...new Set([data.runs[0], data.runs.at(-1)].map((run) => date(run.started)))].join(" to ");
  return h(
    "section.card",
    h("h2", title),
    h(
      "svg.chart",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${title} in each run, ${period}` },
      level(0),
      level(highest),
      data.runs.map(bar),
      h("text", { x: left, y: height - 3 }, period),
    ),
    h(
      "ul.legend",
      layers.map(([label, tone]) => h("li", h(`span.swatch.${tone}`), label)),
    ),
  );
}

function runTable() {
  const row = (run) => {
    const notes = [run.selection, run.shard && `shard ${run.shard}`, !run.complete && "incomplete"].filter(Boolean);
    const numbers = [run.tested, run.failed, run.surprising, run.unavailable].map((number) =>
      number.toLocaleString("en"),
    );
    return h(
      "tr",
      [dateAndTime(run.started), notes.join(", "), ...numbers].map((value) => h("td", value)),
    );
  };
  const heads = ["Started", "Releases", "Tested", "Failed", "Unexpected", "Unavailable"];
  return h(
    "table.runs",
    h(
      "tr",
      heads.map((head) => h("th", head)),
    ),
    data.runs.toReversed().map(row),
  );
}
