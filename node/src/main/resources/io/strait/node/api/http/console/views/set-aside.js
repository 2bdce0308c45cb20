// The rows that did not reach a target: a process's discards, and a mapping's rejects.

import { named } from "../actions.js";
import { mayOperate } from "../api.js";
import { h } from "../dom.js";
import { count, utc } from "../format.js";
import { forgetReplies, withReply } from "../replies.js";
import { changed } from "../state.js";
import { table, toolbar } from "../widgets.js";

const DISCARDS_SHOWN = 50;
const DISCARD_COLUMNS = [
  ["Record", (record) => count(record.number), "time"],
  ["Time (UTC)", (record) => utc(record.at), "time"],
  ["Discarded", (record) => h("code.text", {}, record.text.trimEnd())],
];

export function discards({ info }) {
  return withRows(`VIEW DISCARD ${named(info)}, LAST ${DISCARDS_SHOWN}`, ({ total, records }) => [
    toolbar(`The latest ${records.length} of ${count(total)}.`, refreshButton()),
    table(DISCARD_COLUMNS, records.toReversed(), "Nothing has been discarded."),
  ]);
}

export function rejects({ info }) {
  return withRows(`VIEW REJECTS ${info.name}`, ({ table: name, total, columns, rows }) => [
    toolbar(`${rows.length} of ${count(total)} in ${name}.`, refreshButton()),
    table(
      columns.map((title, index) => [title, (row) => h("code", {}, row.values[index])]),
      rows,
      "No rows are rejected.",
    ),
  ]);
}

// Each look is in the audit log, so only the operator asks again.
function withRows(command, view) {
  if (!mayOperate()) return h("p.empty", {}, "The values of rows need the role operator.");
  return withReply(command, view, { once: true });
}

function refreshButton() {
  const onclick = () => {
    forgetReplies();
    changed();
  };
  return h("button", { onclick }, "Refresh");
}
