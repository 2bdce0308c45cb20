// The frame around every view, and which view the address names.

import { session } from "./api.js";
import { h } from "./dom.js";
import { capital, clock, word } from "./format.js";
import { state } from "./state.js";
import { flow } from "./views/flow.js";
import { audit, events } from "./views/logs.js";
import { nodes } from "./views/nodes.js";
import { process } from "./views/process.js";
import { processes } from "./views/processes.js";
import { runs } from "./views/runs.js";
import { trails } from "./views/trails.js";

const VIEWS = { flow, processes, trails, runs, nodes, events, audit };

export function page(leave) {
  const [, section, name, tab] = location.hash.split("/");
  const open = Object.hasOwn(VIEWS, section) ? section : "flow";
  const view = open === "processes" && name ? process : VIEWS[open];
  const { cluster, trouble } = state;
  return [
    header(open, leave),
    h("div", { role: "alert" }, banner()),
    h(
      "main",
      { key: location.hash, class: trouble && "stale" },
      cluster && view(cluster, name, tab),
    ),
  ];
}

function header(open, leave) {
  const { name, role } = session();
  return h(
    "header",
    {},
    h("a.brand", { href: "#/flow" }, h("img", { src: "console/icon.svg", alt: "" }), "Strait"),
    h(
      "nav.tabs",
      {},
      Object.keys(VIEWS).map((each) =>
        h("a", { href: `#/${each}`, "aria-current": each === open && "page" }, word(each)),
      ),
    ),
    h("span.quiet", {}, name === "secret" ? word(role) : `${name}, ${role.toLowerCase()}`),
    h("button.plain", { onclick: leave }, "Sign out"),
  );
}

function banner() {
  const { cluster, trouble } = state;
  const since = cluster ? ` What you see is from ${clock(cluster.at)}.` : "";
  const text = trouble
    ? `${capital(trouble.replace(/\.$/, ""))}.${since} Trying again…`
    : cluster?.journalError;
  return text && h("p.banner", {}, text);
}
