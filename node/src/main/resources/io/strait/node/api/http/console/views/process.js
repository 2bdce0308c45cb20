// One process, with a tab for each thing that can be asked about it.

import { action, named, startOrStop } from "../actions.js";

import { chart } from "../chart.js";
import { h } from "../dom.js";
import { bytes, count, duration, rate, utc, word } from "../format.js";
import { historyOf } from "../history.js";
import { withReply } from "../replies.js";
import { matchesFilter } from "../state.js";
import { isStreaming } from "../topology.js";
import {
  badge,
  facts,
  filterBox,
  heading,
  loadBar,
  log,
  pathOf,
  problemsOf,
  table,
  toolbar,
} from "../widgets.js";
import { runsOf } from "./runs.js";
import { discards, rejects } from "./set-aside.js";

const STREAMING_TABS = { overview, tables, parameters, report, discards };
const MAPPING_TABS = { runs, rejects, tables, parameters, report };
const OTHER_TABS = { runs, parameters, report };

export function process(cluster, name, tab) {
  const found = cluster.processes.find(({ info }) => info.name === name);
  if (!found) return h("p.empty", {}, `There is no process ${name}.`);
  const { info } = found;
  const streams = isStreaming(info);
  const tabs = streams ? STREAMING_TABS : info.type === "MAPPING" ? MAPPING_TABS : OTHER_TABS;
  const open = Object.hasOwn(tabs, tab) ? tab : Object.keys(tabs)[0];
  return [
    heading(
      name,
      h("span.kind", {}, word(info.type)),
      badge(info.status),
      h(
        "div.buttons",
        {},
        !streams && action("Run", `RUN ${named(info)}`, `Run ${name} once?`),
        startOrStop(info),
      ),
    ),
    h("div", {}, problemsOf(info), info.status === "LOADING" && info.load && load(info.load)),
    h(
      "nav.tabs",
      {},
      Object.keys(tabs).map((each) =>
        h(
          "a",
          { href: `${pathOf(name)}/${each}`, "aria-current": each === open && "page" },
          word(each),
        ),
      ),
    ),
    info.detail && h("p.text", {}, info.detail),
    tabs[open](found),
  ];
}

function load(now) {
  const rows = `${count(now.rows)} rows${now.estimatedRows > now.rows ? ` of about ${count(now.estimatedRows)}` : ""}`;
  return h(
    "div.problem.busy",
    {},
    h("h2", {}, `Loading: ${now.tablesDone} of ${now.tables} tables, ${rows}`),
    loadBar(now),
  );
}

function overview({ info, totals, retainedLogBytes }) {
  const points = historyOf(info.name);
  return [
    h(
      "div.pair",
      {},
      chart("Rows", points, "rate", rate),
      chart("End-to-end lag", points, "lag", duration),
    ),
    h(
      "div.panel.padded",
      {},
      facts([
        ["Node", info.node],
        ["Connection", info.connection],
        ["Reads trail", info.readsTrail],
        ["Writes trails", info.writesTrails.join(", ") || null],
        ["Source position", info.position],
        ["Oldest log that it needs", info.oldestLog],
        ["Trail event", info.event > 0 ? count(info.event) : null],
        ["Own lag", duration(info.lagMillis)],
        ["Log that the source keeps", retainedLogBytes == null ? null : bytes(retainedLogBytes)],
        ["Changes", count(info.changes)],
        ["Transactions", count(totals?.transactions)],
        ["Discards", count(totals?.discards)],
        ["Abends", count(totals?.abends)],
      ]),
    ),
  ];
}

function runs({ info }) {
  return runsOf(info.name);
}

function tables({ info }) {
  return withReply(`STATS ${named(info)}`, ({ stats: [stats] }) => [
    toolbar(`Counted since ${utc(stats.since)} UTC.`, filterBox("Filter by table")),
    table(
      [
        ["Table", (row) => h("span.text", {}, row.table)],
        ...["loaded", "inserts", "updates", "deletes", "truncates"].map((field) => [
          word(field),
          (row) => count(row[field]),
          "number",
        ]),
        [
          "Other",
          (row) => row.others.map((other) => `${other.name} ${count(other.count)}`).join(", "),
        ],
      ],
      stats.tables.filter((row) => matchesFilter(row.table)),
      "No tables have been counted.",
    ),
  ]);
}

function parameters({ info: { name, paramsVersion } }) {
  const file = (title, text) => h("div", {}, toolbar(title), h("pre.panel", {}, text));
  return withReply(`VIEW PARAMS ${name}`, (latest) =>
    paramsVersion === 0
      ? file("The stored file.", latest.text)
      : withReply(`VIEW PARAMS ${name}, VERSION ${paramsVersion}`, (inForce) =>
          h(
            "div.pair",
            {},
            file(`Version ${paramsVersion}, which it was last started with.`, inForce.text),
            latest.text !== inForce.text &&
              file("Edited since. This takes effect at the next START.", latest.text),
          ),
        ),
  );
}

function report({ info }) {
  return withReply(`VIEW REPORT ${named(info)}`, ({ text }) => [
    toolbar("The latest 1,000 lines.", filterBox("Filter the lines")),
    log(text),
  ]);
}
