// A trail has one writer, so the flow is a forest. A part is { kind, name, children }, where the
// kind is source, process, trail or target.

/** Whether it moves changes through trails. The others have runs. */
export function isStreaming({ type }) {
  return ["EXTRACT", "PUMP", "REPLICAT"].includes(type);
}

/** The trees, each from a source, or else from a trail or a process that nothing here feeds. */
export function forestOf({ processes, trails }) {
  const placed = new Set();
  const trailsByName = new Map(trails.map((trail) => [trail.name, trail]));
  const readers = Map.groupBy(processes, ({ info }) => info.readsTrail);
  const followers = Map.groupBy(processes, ({ follows }) => follows);
  const written = new Set(processes.flatMap(({ info }) => info.writesTrails));

  function trailPart(name) {
    const children = (readers.get(name) ?? []).flatMap(processParts);
    return { kind: "trail", name, trail: trailsByName.get(name), children };
  }

  // None for one that has its place, so that a ring of pumps ends.
  function processParts(process) {
    if (placed.has(process)) return [];
    placed.add(process);
    const { name, type, writesTrails, connection } = process.info;
    const children = writesTrails.map(trailPart);
    if (children.length === 0 && type !== "EXTRACT" && (connection || process.info.readsTrail)) {
      const fed = (followers.get(name) ?? []).flatMap(processParts);
      children.push({ kind: "target", name: connection, process, children: fed });
    }
    return [{ kind: "process", name, process, children }];
  }

  const extracts = processes.filter(({ info }) => info.type === "EXTRACT");
  return [
    ...[...Map.groupBy(extracts, ({ info }) => info.connection)].map(([name, fed]) => ({
      kind: "source",
      name,
      children: fed.flatMap(processParts),
    })),
    ...[...readers.keys()].filter((name) => name && !written.has(name)).map(trailPart),
    ...(followers.get(null) ?? []).flatMap(processParts),
    ...processes.flatMap(processParts),
  ];
}

/** Each part with its row, its column and its parent's place. Final targets line up in the last column. */
export function placesOf(tree) {
  const places = [];
  let row = 0;
  function place(part, column, parent) {
    const own = { part, row, column, parent };
    places.push(own);
    for (const [index, child] of part.children.entries()) {
      if (index > 0) row++;
      place(child, column + 1, own);
    }
  }
  place(tree, 0, null);
  const last = Math.max(...places.map(({ column }) => column));
  for (const each of places) {
    if (each.part.kind === "target" && each.part.children.length === 0) each.column = last;
  }
  return places;
}
