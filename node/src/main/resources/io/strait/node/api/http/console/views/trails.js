import { h } from "../dom.js";
import { bytes, count, UNKNOWN } from "../format.js";
import { matchesFilter } from "../state.js";
import { filterBox, heading, processLink, table } from "../widgets.js";

const COLUMNS = [
  ["Trail", (trail) => trail.name],
  ["Writer", (trail) => writer(trail.writer)],
  ["Size", (trail) => bytes(trail.bytes), "number"],
  ["First event", (trail) => count(trail.firstEvent), "number"],
  ["Last event", (trail) => count(trail.lastEvent), "number"],
  ["Readers", (trail) => trail.readers.map((each) => reader(each, trail))],
];

export function trails(cluster) {
  return [
    heading("Trails", filterBox("Filter by name")),
    table(
      COLUMNS,
      cluster.trails.filter((trail) => matchesFilter(trail.name)),
      "No trails.",
    ),
  ];
}

/** One with an @ is another cluster's. */
function writer(name) {
  return !name || name.includes("@") ? (name ?? UNKNOWN) : processLink(name);
}

function reader({ name, event }, { lastEvent, heldBy }) {
  const where = event >= lastEvent ? "at the end" : `at event ${count(event)}`;
  const holds = name === heldBy && event < lastEvent ? ", holds up purge" : "";
  return h("div", {}, processLink(name), h("span.quiet", {}, ` ${where}${holds}`));
}
