// All state lives in the address, after the #, so that any view can be linked, and Back works.

const CLOSED = { case: "", env: "", on: "" };

function state() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function address(changes, base = state()) {
  const entries = Object.entries({ ...base, ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries).toString().replaceAll("%2F", "/")}`;
}

/** `replace` leaves no entry in the browser's history, as suits each letter typed into a search. */
function go(changes, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", address(changes));
  show();
}

function opening({ case: id, environment = "", device = "cpu" }) {
  return { case: id, env: environment, on: device === "cpu" ? "" : device };
}

/** A link that opens a case, or one cell of it, over whatever is showing when it is followed. */
function caseLink(selector, cell, ...content) {
  const target = opening(cell);
  const onclick = (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(target);
  };
  return h(selector, { href: address(target), onclick }, content);
}
