// The cluster's event log and its audit log.

import { h } from "../dom.js";
import { utc } from "../format.js";
import { withReply } from "../replies.js";
import { matchesFilter } from "../state.js";
import { filterBox, heading, log, table } from "../widgets.js";

const AUDIT_COLUMNS = [
  ["Time (UTC)", (entry) => utc(entry.at), "time"],
  ["Who", (entry) => entry.who],
  ["From", (entry) => entry.from],
  ["What", (entry) => h("code.text", {}, entry.what)],
  [
    "Outcome",
    ({ outcome }) => h("span.text", { class: /^(failed|refused)/.test(outcome) && "bad" }, outcome),
  ],
];

export function events() {
  return [
    heading("Events", filterBox("Filter the latest 1,000")),
    withReply("VIEW GGSEVT", ({ text }) => log(text)),
  ];
}

export function audit() {
  return [
    heading("Audit", filterBox("Filter the latest 500")),
    withReply("VIEW AUDIT LAST 500", ({ entries }) =>
      table(
        AUDIT_COLUMNS,
        entries.filter((entry) => matchesFilter(...Object.values(entry))).reverse(),
        "No entries.",
      ),
    ),
  ];
}
