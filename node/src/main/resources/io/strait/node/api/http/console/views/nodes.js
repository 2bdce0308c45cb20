import { action } from "../actions.js";
import { h } from "../dom.js";
import { count, duration, rate } from "../format.js";
import { rateOf } from "../history.js";
import { badge, heading, processLink, table } from "../widgets.js";

const COLUMNS = [
  ["Process", ({ info }) => processLink(info.name)],
  ["Status", ({ info }) => badge(info.status)],
  ["Rate", ({ info }) => rate(rateOf(info.name)), "number"],
  ["Lag", ({ info }) => duration(info.lagMillis), "number"],
];

export function nodes(cluster) {
  return [
    heading("Nodes", h("span.quiet", {}, `Failovers so far: ${count(cluster.failovers)}`)),
    h(
      "div.pair",
      {},
      cluster.nodes.map((node) => card(node, cluster)),
    ),
  ];
}

function card(node, cluster) {
  const remarks = [
    `Strait ${node.version}`,
    node.coordinator && "coordinator",
    node.address === cluster.node && "serves this page",
  ];
  return h(
    "section.panel.padded.node",
    { key: node.address },
    h(
      "div.heading",
      {},
      h("strong", {}, node.address),
      badge(node.status),
      h("div.buttons", {}, drain(node)),
    ),
    h("p.quiet", {}, remarks.filter(Boolean).join(" · ")),
    table(
      COLUMNS,
      cluster.processes.filter(({ info }) => info.node === node.address),
      "It runs nothing.",
    ),
  );
}

function drain({ address, status }) {
  if (status === "DRAINED") return action("Undrain", `UNDRAIN NODE ${address}`);
  const question = `Drain ${address}? Its processes move to the other nodes.`;
  return status === "UP" && action("Drain", `DRAIN NODE ${address}`, question);
}
