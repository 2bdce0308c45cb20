// Rates and lags since the page was opened. Nodes keep no history.

const KEPT_MILLIS = 15 * 60_000;
const RATE_OVER_MILLIS = 3000;

let byProcess = new Map();
const overall = [];

/** Points of { at, rate, lag }, the oldest first. Either value can be null. */
export function historyOf(name) {
  return byProcess.get(name) ?? [];
}

/** The rate and the worst lag of all targets. */
export function overallHistory() {
  return overall;
}

export function rateOf(name) {
  return historyOf(name).at(-1)?.rate;
}

export function record({ at, processes }) {
  byProcess = new Map(
    processes.map(({ info, endToEndLagMillis, totals }) => {
      const points = historyOf(info.name);
      const point = { at, lag: endToEndLagMillis, loading: info.status === "LOADING" };
      point.rows = totals && info.changes + (point.loading ? (info.load?.rows ?? 0) : 0);
      point.rate = rateUpTo(point, points);
      return [info.name, append(points, point)];
    }),
  );
  const latest = processes
    .filter(({ info, task }) => info.type === "REPLICAT" && !task)
    .map(({ info }) => historyOf(info.name).at(-1));
  const rates = latest.map((point) => point.rate).filter((rate) => rate != null);
  const lags = latest.map((point) => point.lag).filter((lag) => lag != null);
  append(overall, {
    at,
    rate: rates.length ? rates.reduce((sum, rate) => sum + rate) : null,
    lag: lags.length ? Math.max(...lags) : null,
  });
}

function rateUpTo(now, points) {
  const base = points.findLast((point) => now.at - point.at >= RATE_OVER_MILLIS) ?? points[0];
  if (now.rows == null || base?.rows == null || now.at <= base.at) return null;
  if (base.loading !== now.loading) return null;
  // A crash loses the last counts, so they can fall.
  return Math.max(0, ((now.rows - base.rows) * 1000) / (now.at - base.at));
}

function append(points, point) {
  points.push(point);
  while (point.at - points[0].at > KEPT_MILLIS) points.shift();
  return points;
}
