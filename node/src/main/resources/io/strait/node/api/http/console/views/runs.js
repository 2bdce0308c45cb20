// The runs of mappings and load plans.

import { h } from "../dom.js";
import { count, duration, utc, word } from "../format.js";
import { withReply } from "../replies.js";
import { badge, heading, processLink, table } from "../widgets.js";

const RUNS_SHOWN = 100;
const COLUMNS = [
  ["Started (UTC)", (run) => utc(run.started), "time"],
  ["Name", (run) => (run.step ? h("span.step", {}, run.step) : processLink(run.name))],
  ["Status", (run) => [badge(run.status), run.error && h("p.text.bad", {}, run.error)]],
  ["Took", (run) => duration(run.millis), "number"],
  ...["inserted", "updated", "deleted"].map((field) => [
    word(field),
    (run) => count(run[field]),
    "number",
  ]),
  [
    "Rejected",
    (run) => h("span.text", { class: run.rejected > 0 && "warn" }, count(run.rejected)),
    "number",
  ],
];

export function runs() {
  return [heading("Runs of mappings and load plans"), runsOf("*")];
}

export function runsOf(pattern) {
  return withReply(`VIEW RUNS ${pattern}, LAST ${RUNS_SHOWN}`, (reply) =>
    table(COLUMNS, latestFirst(reply.runs), "Nothing has run yet."),
  );
}

/** Steps stay below their run, in their order. */
function latestFirst(oldestFirst) {
  const withSteps = [];
  for (const run of oldestFirst) {
    if (run.step && withSteps.length > 0) withSteps.at(-1).push(run);
    else withSteps.push([run]);
  }
  return withSteps.reverse().flat();
}
