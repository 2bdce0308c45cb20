// What the page shows. Whoever changes it calls changed().

export const state = {
  /** The node's last ClusterStatus. */
  cluster: null,
  /** Why that is not fresh, or why signing in failed. */
  trouble: null,
  filter: "",
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function changed() {
  for (const listener of listeners) listener();
}

export function matchesFilter(...texts) {
  const wanted = state.filter.trim().toLowerCase();
  return texts.some((text) => text?.toLowerCase().includes(wanted));
}
