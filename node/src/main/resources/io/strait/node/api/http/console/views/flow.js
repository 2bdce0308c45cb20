// The first page: how the cluster is, what needs attention, and every pipeline.

import { sparkline } from "../chart.js";
import { h } from "../dom.js";
import { bytes, duration, rate } from "../format.js";
import { overallHistory } from "../history.js";
import { matchesFilter } from "../state.js";
import { forestOf, isStreaming, placesOf } from "../topology.js";
import { filterBox, heading, problemsOf } from "../widgets.js";
import { diagram } from "./diagram.js";

const MOST_PROBLEMS = 5;

export function flow(cluster) {
  if (cluster.processes.length === 0) return [heading("Nothing flows yet"), firstSteps()];
  const pipelines = forestOf(cluster)
    .map(placesOf)
    .filter((places) => matchesFilter(...places.map(({ part }) => part.name)));
  return [
    summary(cluster),
    attention(cluster.processes),
    heading("Pipelines", filterBox("Filter by name")),
    pipelines.map((places) => diagram(places, cluster)),
    pipelines.length === 0 && h("p.empty", {}, "No pipeline matches."),
  ];
}

/** What runs once and has ended is not missing. */
function isDue({ info, task, follows }) {
  return info.status !== "STOPPED" || follows || (!task && isStreaming(info));
}

function summary({ processes: all, nodes, trails }) {
  const processes = all.filter(isDue);
  const points = overallHistory();
  const among = (those, wanted) => `${those.filter(wanted).length} of ${those.length}`;
  const tile = (title, value, below) =>
    h("div.panel.tile", {}, h("h2", {}, title), h("strong", {}, value), below);
  const note = (href, text) => h("a.quiet", { href }, text);
  const others = Map.groupBy(
    processes.filter(({ info }) => info.status !== "RUNNING"),
    ({ info }) => info.status.toLowerCase(),
  );
  const rest = [...others].map(([status, those]) => `${those.length} ${status}`).join(", ");
  return h(
    "div.tiles",
    {},
    tile("Rows delivered", rate(points.at(-1).rate), sparkline(points, "rate")),
    tile("Worst end-to-end lag", duration(points.at(-1).lag), sparkline(points, "lag")),
    tile(
      "Processes running",
      among(processes, ({ info }) => info.status === "RUNNING"),
      note("#/processes", rest || "None is stopped"),
    ),
    tile(
      "Nodes up",
      among(nodes, (node) => node.status === "UP"),
      note("#/trails", `${bytes(trails.reduce((sum, trail) => sum + trail.bytes, 0))} in trails`),
    ),
  );
}

function attention(processes) {
  const abendedFirst = (process) => (process.info.status === "ABENDED" ? 0 : 1);
  const problems = processes
    .toSorted((one, other) => abendedFirst(one) - abendedFirst(other))
    .flatMap(({ info }) => problemsOf(info));
  return h(
    "div",
    {},
    problems.slice(0, MOST_PROBLEMS),
    problems.length > MOST_PROBLEMS &&
      h(
        "p",
        {},
        h("a", { href: "#/processes" }, `${problems.length - MOST_PROBLEMS} more problems`),
      ),
  );
}

function firstSteps() {
  return h(
    "div.panel.padded",
    {},
    h("p", {}, "This loads a database's tables into another, and keeps them in step:"),
    h("pre", {}, [
      "strait replicate shop --tables 'public.*' \\\n",
      "  --from 'jdbc:postgresql://source/shop?user=…&password=…' \\\n",
      "  --to   'jdbc:postgresql://target/shop?user=…&password=…'",
    ]),
    h("p.quiet", {}, "The pipeline appears here as soon as it is added."),
  );
}
