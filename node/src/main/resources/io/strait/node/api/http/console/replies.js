// The replies to commands that the open view shows.

import { command } from "./api.js";
import { h } from "./dom.js";
import { capital } from "./format.js";
import { changed } from "./state.js";

const FRESH_MILLIS = 3000;
const byCommand = new Map();

/** Draws a command's reply once it has come, and asks again now and then unless told not to. */
export function withReply(text, view, { once = false } = {}) {
  if (!byCommand.has(text)) byCommand.set(text, { due: 0 });
  const entry = byCommand.get(text);
  if (performance.now() >= entry.due) ask(text, entry, once);
  if (entry.error) return h("p.empty", {}, capital(entry.error));
  return entry.reply ? view(entry.reply) : h("p.empty", {}, "Loading…");
}

export function forgetReplies() {
  byCommand.clear();
}

async function ask(text, entry, once) {
  entry.due = Infinity;
  try {
    entry.reply = await command(text);
    entry.error = null;
  } catch (failure) {
    entry.error = failure.message;
  }
  if (!once) entry.due = performance.now() + FRESH_MILLIS;
  changed();
}
