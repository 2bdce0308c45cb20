import { h } from "./dom.js";
import { count, utc, word } from "./format.js";
import { changed, matchesFilter, state } from "./state.js";

const TONES = {
  good: ["RUNNING", "UP", "DONE"],
  busy: ["STARTING", "LOADING", "JOINING"],
  warn: ["RETRYING", "ALARM", "DRAINED", "LEAVING"],
  bad: ["ABENDED", "FAILED", "UNREACHABLE", "DOWN"],
};
const MOST_ROWS = 1000;

export function toneOf(status) {
  return Object.keys(TONES).find((tone) => TONES[tone].includes(status)) ?? "idle";
}

export function badge(status) {
  return h("span.badge", { class: toneOf(status) }, word(status));
}

/** A process's name has nothing that a fragment would escape. */
export function pathOf(processName) {
  return `#/processes/${processName}`;
}

export function processLink(name) {
  return h("a", { href: pathOf(name) }, name);
}

export function heading(title, ...beside) {
  return h("div.heading", {}, h("h1", {}, title), beside);
}

export function filterBox(placeholder) {
  const oninput = (event) => {
    state.filter = event.target.value;
    changed();
  };
  return h("input.filter", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    value: state.filter,
    oninput,
  });
}

/** A column is [title, cell of a row], with "number" after them if it is one. */
export function table(columns, rows, whenEmpty) {
  if (rows.length === 0) return h("p.empty", {}, whenEmpty);
  const line = (row) =>
    h(
      "tr",
      {},
      columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row))),
    );
  return h(
    "div.panel.scrolls",
    {},
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          columns.map(([title, , kind]) => h("th", { class: kind }, title)),
        ),
      ),
      h("tbody", {}, rows.slice(0, MOST_ROWS).map(line)),
    ),
    rows.length > MOST_ROWS &&
      h("p.empty", {}, `${count(rows.length - MOST_ROWS)} more. Narrow the filter to see them.`),
  );
}

export function facts(pairs) {
  return h(
    "dl.facts",
    {},
    pairs
      .filter(([, value]) => value != null)
      .map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** The fault with its remedy, and the alarms. */
export function problemsOf(info) {
  const [, code, text] = /^(?:([A-Z_]+): )?(.*)$/s.exec(info.error ?? "");
  const problem = (tone, what, ...rest) =>
    h("div.problem", { class: tone }, h("h2", {}, processLink(info.name), what), rest);
  const abended = info.status === "ABENDED";
  return [
    ...(info.error
      ? [
          problem(
            abended ? "bad" : "warn",
            [abended ? " has abended " : " is retrying ", code && h("code", {}, code)],
            h("p", {}, text),
          ),
        ]
      : []),
    ...info.alarms.map((alarm) => problem("warn", " has an alarm", h("p", {}, alarm))),
  ];
}

/** The total of rows is an estimate, so only the last table fills the bar. */
export function loadBar({ rows, estimatedRows, tablesDone, tables }) {
  const part = estimatedRows > 0 ? rows / estimatedRows : tablesDone / Math.max(1, tables);
  return h("progress", { value: tables > 0 && tablesDone === tables ? 1 : Math.min(part, 0.99) });
}

/** A report or the event log, the latest line first. */
export function log(text) {
  const lines = text
    .split(/\n(?=\d{4}-\d\d-\d\dT\S+ {2})/)
    .filter((line) => line.trim() && matchesFilter(line))
    .map((line) => /^(\S*) *(.*)$/s.exec(line.trim()))
    .reverse();
  const toneOfLine = (line) =>
    /\bABENDED\./.test(line) ? "bad" : /\b(RETRYING\.|ALARM )/.test(line) && "warn";
  return table(
    [
      ["Time (UTC)", (line) => utc(line[1]), "time"],
      ["What happened", (line) => h("span.text", { class: toneOfLine(line[2]) }, line[2])],
    ],
    lines,
    "No lines.",
  );
}

export function toolbar(text, tool) {
  return h("div.spread.toolbar", {}, h("span.quiet", {}, text), tool);
}
