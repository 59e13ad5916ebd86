"""What happens to a traceback on its way to a bug report. Each form takes text and a random generator."""

import html
import json
import re
import textwrap

_NOISE = "Collecting numpy\nepoch 3: loss 0.4121, error rate 0.12\nWARNING: retrying the download\n"


def other_shapes(text, random):
    """Every size from 2 up changes. 0 and 1 are often the very cause of an error."""
    offset = random.randint(1, 500)
    return re.sub(r"(?<![\w.#\x1b])(?<!\x1b\[)(?:[2-9]|\d\d+)(?![\w.])", lambda n: str(int(n[0]) + offset), text)


def collapsed(text, random):
    return " ".join(text.split())


def wrapped(text, random):
    """Long lines broken at spaces, as mail does."""
    lines = (textwrap.wrap(line, 100, break_long_words=False, break_on_hyphens=False) for line in text.split("\n"))
    return "\n".join(part for parts in lines for part in parts or [""])


def coloured(text, random):
    text = re.sub(r'File ("[^"]+"), line (\d+)', "File \x1b[35m\\1\x1b[0m, line \x1b[35m\\2\x1b[0m", text)
    return re.sub(r"(?m)^([\w.]+): (.*)", "\x1b[1;35m\\1\x1b[0m: \x1b[35m\\2\x1b[0m", text)


def ci_log(text, random):
    lines = f"{_NOISE * 20}{text}##[error]Process completed with exit code 1.\n{_NOISE}".splitlines()
    return "".join(f"2026-03-09T14:07:31.{random.randrange(10**7):07}Z {line}\n" for line in lines)


def distributed(text, random):
    return textwrap.indent(text, "[rank1]: ", lambda line: True)


def windows(text, random):
    def path(found):
        return "C:\\Users\\Zoë Ng" + found[0].removeprefix("/srv").replace("/", "\\")

    return re.sub(r'(?<=File ")/srv[^"]+', path, text).replace("\n", "\r\n")


def markdown(text, random):
    """Copied from a rendered comment: no margins, no emphasis marks, no backticks, and curly quotes."""
    text = re.sub(r"(?<!\w)(_{1,2})([^\W_](?:\w*?[^\W_])?)\1(?!\w)", r"\2", text)
    text = re.sub(r"(?m)^[ \t]+", "", re.sub(r"\*(\S[^*\n]*)\*", r"\1", text)).replace("`", "")
    return re.sub(r"'([^'\n]*)'", "\u2018\\1\u2019", re.sub(r'"([^"\n]*)"', "\u201c\\1\u201d", text))


def thread(text, random):
    quoted = textwrap.indent(text, "> ", lambda line: True)
    return f"Training stops with this. Any idea?\n\n```\n{text}```\n\nSame here:\n\n{quoted}\nDid you solve it?\n"


def escaped(text, random):
    return random.choice([html.escape(text), json.dumps({"level": "error", "message": text})])


def combined(text, random):
    for form in (other_shapes, markdown, ci_log, collapsed):
        text = form(text, random)
    return text


FORMS = [other_shapes, collapsed, wrapped, coloured, ci_log, distributed, windows, markdown, thread, escaped, combined]
