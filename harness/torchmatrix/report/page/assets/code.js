// Showing source code: highlighted, and as a diff.

const KEYWORDS =
  "and as assert async await break class continue def del do elif else elseif end except False false finally for " +
  "from function global if import in is lambda local nil None nonlocal not or pass raise return then True true try " +
  "while with yield";
const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const HEADER = /^(#|--) \/\/\/ script$/;
const LARGEST_DIFF = 4_000_000;

function tokenPattern(comment) {
  const keyword = KEYWORDS.replaceAll(" ", "|");
  return new RegExp(
    String.raw`(?<comment>${comment}.*)|(?<string>${STRING})|\b(?<keyword>${keyword})\b|` +
      String.raw`\b(?<number>\d[\d_.]*(?:e[-+]?\d+)?)|(?<call>\w+(?=\())|\w+|[^]`,
    "g",
  );
}

/** The lines of a script, each with its number, text and highlighted parts. The header is left out. */
function sourceLines(source) {
  const texts = source.trimEnd().split("\n");
  const start = texts.findIndex((text) => HEADER.test(text));
  const comment = texts[start]?.startsWith("--") || /^local /m.test(source) ? "--" : "#";
  const end = start < 0 ? -1 : texts.indexOf(`${comment} ///`, start);
  const lines = texts.map((text, index) => ({ number: index + 1, text, parts: [] }));
  let current = 0;
  for (const match of texts.join("\n").matchAll(tokenPattern(comment))) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    match[0].split("\n").forEach((piece, index) => {
      const { parts } = lines[index ? ++current : current];
      if (!kind && typeof parts.at(-1) === "string") parts[parts.length - 1] += piece;
      else parts.push(kind ? h(`span.${kind}`, piece) : piece);
    });
  }
  const body = lines.filter((_, index) => index < start || index > end);
  return body.slice(body.findIndex((line) => line.text.trim()));
}

function codeLine(line, gutter, emphasis) {
  return h(`span.line${emphasis ? `.${emphasis}` : ""}`, { "data-gutter": gutter }, line.parts, "\n");
}

function sourceView(source, failing) {
  const lines = sourceLines(source).map((line) => codeLine(line, line.number, line.number === failing && "failing"));
  return h("pre.code", { tabindex: 0 }, h("code", lines));
}

function diffView(before, after) {
  const emphasis = { "+": "added", "−": "removed" };
  const lines = diff(sourceLines(before), sourceLines(after)).map(([sign, line]) =>
    codeLine(line, sign, emphasis[sign]),
  );
  return h("pre.code.diff", { tabindex: 0 }, h("code", lines));
}

/** [sign, line] pairs, by the longest common subsequence. */
function diff(old, fresh) {
  if (old.length * fresh.length > LARGEST_DIFF) return fresh.map((line) => [" ", line]);
  const common = Array.from({ length: old.length + 1 }, () => new Uint32Array(fresh.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) {
      const same = old[i].text === fresh[j].text;
      common[i][j] = same ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const found = [];
  for (let i = 0, j = 0; i < old.length || j < fresh.length; ) {
    if (old[i]?.text === fresh[j]?.text) {
      found.push([" ", fresh[j++]]);
      i++;
    } else if (j === fresh.length || (i < old.length && common[i + 1][j] >= common[i][j + 1])) {
      found.push(["−", old[i++]]);
    } else {
      found.push(["+", fresh[j++]]);
    }
  }
  return found;
}

function outputView(text) {
  return text && h("pre.output", { tabindex: 0 }, text.replace(/\x1b\[[0-9;]*[A-Za-z]/g, "").trimEnd());
}
