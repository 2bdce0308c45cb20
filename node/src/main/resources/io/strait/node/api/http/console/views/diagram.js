// One pipeline, as cards on a grid. Cards are in its odd columns, and links in the even ones.

import { sparkline } from "../chart.js";
import { h } from "../dom.js";
import { bytes, count, duration, rate, word } from "../format.js";
import { historyOf, rateOf } from "../history.js";
import { badge, loadBar, pathOf, toneOf } from "../widgets.js";

const ENGINES = {
  postgresql: "PostgreSQL",
  mysql: "MySQL",
  mariadb: "MariaDB",
  oracle: "Oracle",
  sqlserver: "SQL Server",
};
const CARDS = { source: database, target: database, process: processCard, trail: trailCard };

export function diagram(places, cluster) {
  const links = Math.max(1, ...places.map(({ column }) => column));
  return h(
    "section.panel.diagram",
    { style: `grid-template-columns: repeat(${links}, max-content minmax(24px, 1fr)) max-content` },
    places.map((place) => [
      place.parent && link(place),
      h(
        "div.place",
        { style: `grid-area: ${place.row + 1} / ${2 * place.column + 1}` },
        CARDS[place.part.kind](place.part, cluster),
      ),
    ]),
  );
}

/** It looks as the process that moves rows along it does. */
function link({ part, parent, row, column }) {
  const { info } = part.process ?? parent.part.process;
  const area = [parent.row + 1, 2 * parent.column + 2, row + 2, 2 * column + 1].join(" / ");
  const looks = [
    toneOf(info.status),
    row > parent.row && "bent",
    rateOf(info.name) > 0 && "flowing",
  ];
  return h("div.link", { class: looks.filter(Boolean).join(" "), style: `grid-area: ${area}` });
}

function processCard({ process: { info, task } }) {
  const loading = info.status === "LOADING" && info.load;
  return h(
    "a.card.process",
    { href: pathOf(info.name), class: toneOf(info.status), title: info.node && `On ${info.node}` },
    h("div.spread", {}, h("span.kind", {}, word(info.type), task && " task"), badge(info.status)),
    h("strong.name", { title: info.name }, info.name),
    h(
      "div.spread.figures",
      {},
      h("span", {}, rate(rateOf(info.name))),
      h(
        "span.quiet",
        {},
        loading
          ? `${info.load.tablesDone} of ${info.load.tables} tables`
          : info.lagMillis != null && `lag ${duration(info.lagMillis)}`,
      ),
    ),
    loading ? loadBar(info.load) : sparkline(historyOf(info.name), "rate"),
  );
}

function trailCard({ name, trail }) {
  return h(
    "a.card.trail",
    {
      href: "#/trails",
      title: trail && `${count(trail.lastEvent)} events from ${trail.writer ?? "no writer"}`,
    },
    h("span.kind", {}, "Trail"),
    h("strong.name", { title: name }, name),
    h("span.quiet", {}, bytes(trail?.bytes)),
  );
}

function database({ kind, name, process, children }, { connections }) {
  const url = connections.find((connection) => connection.name === name)?.url;
  const engine = ENGINES[/^jdbc:(\w+):/.exec(url)?.[1]];
  const remote = process?.info.type === "PUMP";
  const kept = children
    .map((child) => child.process.retainedLogBytes)
    .filter((size) => size != null);
  return h(
    "div.card.database",
    { title: url },
    h("span.kind", {}, engine ?? word(kind)),
    h("strong.name", {}, name ?? (remote ? "Another cluster" : "See parameters")),
    url && h("span.quiet.name", {}, url.replace(/^.*?(\/\/|@)+|:\d+(?=\/)/g, "")),
    process?.endToEndLagMillis != null &&
      h("span.figures", {}, `${duration(process.endToEndLagMillis)} behind`),
    kept.length > 0 && h("span.figures", {}, `${bytes(Math.max(...kept))} of log kept`),
  );
}
