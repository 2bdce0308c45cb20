import { h } from "./dom.js";
import { clock, UNKNOWN } from "./format.js";
import { changed } from "./state.js";

const SHORTEST_SPAN = 10_000;
const SPARK_SPAN = 60_000;

/** Where the pointer is over a chart, from 0 to 1. All charts show that moment. */
let pointed = null;

/** The last minute of one field of the points, with no axes. */
export function sparkline(points, field) {
  const end = points.at(-1)?.at;
  const recent = points.filter((point) => end - point.at <= SPARK_SPAN);
  return h("div.spark", {}, plot(recent, field, scaleOf(recent, field)));
}

export function chart(title, points, field, format) {
  const scale = scaleOf(points, field);
  const moment = scale.start + (pointed ?? 1) * scale.span;
  const shown = points.findLast((point) => point.at <= moment + 1);
  return h(
    "figure.panel.chart",
    {},
    h(
      "figcaption",
      {},
      h("h2", {}, title),
      pointed != null && h("span.quiet", {}, clock(moment)),
      h("strong", {}, shown ? format(shown[field]) : UNKNOWN),
    ),
    h(
      "div.values",
      {},
      [1, 0.5, 0].map((part) => h("span", {}, format(scale.top * part))),
    ),
    h(
      "div.plot",
      { onpointermove: pointAt, onpointerleave: () => point(null) },
      plot(points, field, scale),
      pointed != null && h("div.cursor", { style: `left: ${pointed * 100}%` }),
    ),
    h(
      "div.times",
      {},
      [0, 0.5, 1].map((part) => h("span", {}, clock(scale.start + part * scale.span))),
    ),
  );
}

function pointAt(event) {
  const box = event.currentTarget.getBoundingClientRect();
  point((event.clientX - box.left) / box.width);
}

function point(place) {
  pointed = place;
  changed();
}

function scaleOf(points, field) {
  const end = points.at(-1)?.at ?? Date.now();
  const span = Math.max(SHORTEST_SPAN, end - (points[0]?.at ?? end));
  const most = Math.max(9, ...points.map((point) => point[field] ?? 0)) * 1.1;
  const unit = 10 ** Math.floor(Math.log10(most));
  const top = [1, 2, 4, 6, 10].find((times) => times * unit >= most) * unit;
  return { start: end - span, span, top };
}

/** An unknown value leaves a gap. */
function plot(points, field, { start, span, top }) {
  const stretches = [[]];
  for (const point of points) {
    if (point[field] == null) {
      stretches.push([]);
    } else {
      const place = [(point.at - start) / span, 1 - point[field] / top];
      stretches.at(-1).push(place.map((part) => (part * 100).toFixed(2)));
    }
  }
  const lines = stretches.filter((line) => line.length > 1);
  return h(
    "svg",
    { class: field, viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    h("path.area", { d: lines.map((line) => `M${line.join("L")}V100H${line[0][0]}Z`).join("") }),
    h("path.line", { d: lines.map((line) => `M${line.join("L")}`).join("") }),
  );
}
