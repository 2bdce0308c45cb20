import { startOrStop } from "../actions.js";
import { count, duration, rate, UNKNOWN, word } from "../format.js";
import { rateOf } from "../history.js";
import { matchesFilter } from "../state.js";
import { badge, filterBox, heading, processLink, table } from "../widgets.js";

const COLUMNS = [
  ["Name", ({ info }) => processLink(info.name)],
  ["Type", ({ info }) => word(info.type)],
  ["Status", ({ info }) => [badge(info.status), info.alarms.length > 0 && badge("ALARM")]],
  ["Node", ({ info }) => info.node ?? UNKNOWN],
  ["Rate", ({ info }) => rate(rateOf(info.name)), "number"],
  ["Own lag", ({ info }) => duration(info.lagMillis), "number"],
  ["End to end", (process) => duration(process.endToEndLagMillis), "number"],
  ["Changes", ({ info }) => count(info.changes), "number"],
  ["", ({ info }) => startOrStop(info), "number"],
];

export function processes(cluster) {
  const shown = cluster.processes.filter(({ info }) =>
    matchesFilter(info.name, info.type, info.status, info.node),
  );
  return [
    heading("Processes", filterBox("Filter by name, status or node")),
    table(COLUMNS, shown, "No processes."),
  ];
}
