// Signs in, asks for the cluster's status again and again, and draws whenever something changes.

import { session, signIn, signOut, status } from "./api.js";
import { draw } from "./dom.js";
import { record } from "./history.js";
import { page } from "./page.js";
import { forgetReplies } from "./replies.js";
import { changed, onChange, state } from "./state.js";
import { signInForm } from "./views/sign-in.js";

const PAUSE_MILLIS = 1000;
const HIDDEN_PAUSE_MILLIS = 10_000;

const LAST_TROUBLE = "strait-trouble";

let wake = () => {};
let wasSignedIn = false;
let leaving = false;

function drawPage() {
  if (wasSignedIn && !session()) {
    if (!leaving) startAfresh();
    return;
  }
  wasSignedIn = Boolean(session());
  draw(document.getElementById("page"), session() ? page(leave) : signInForm(state.trouble, enter));
  const abended = state.cluster?.processes.filter(({ info }) => info.status === "ABENDED").length;
  document.title = abended ? `${abended} abended · Strait` : "Strait";
}

// Loading the page anew drops all that it showed or knew, and the replies that are on their way.
function startAfresh() {
  leaving = true;
  document.body.replaceChildren();
  if (state.trouble) sessionStorage.setItem(LAST_TROUBLE, state.trouble);
  history.replaceState(null, "", location.pathname);
  location.reload();
}

async function attempt(work) {
  try {
    await work();
    state.trouble = null;
  } catch (failure) {
    state.trouble = failure.message;
  }
  changed();
}

async function enter(credential) {
  await attempt(() => signIn(credential));
  wake();
}

async function leave() {
  leaving = true;
  document.body.hidden = true;
  await attempt(signOut);
  startAfresh();
}

async function followAddress() {
  state.filter = "";
  forgetReplies();
  if (location.hash.startsWith("#ticket.")) {
    const ticket = location.hash.slice(1);
    history.replaceState(null, "", "#/flow");
    await enter(ticket);
  }
  changed();
}

async function refresh() {
  const cluster = await status();
  record(cluster);
  state.cluster = cluster;
}

// The slower the answer and its drawing, the longer the pause, so a large cluster is not kept busy.
async function watch() {
  for (;;) {
    const began = performance.now();
    if (session()) await attempt(refresh);
    const least = document.hidden ? HIDDEN_PAUSE_MILLIS : PAUSE_MILLIS;
    const pause = Math.min(HIDDEN_PAUSE_MILLIS, Math.max(least, 3 * (performance.now() - began)));
    await new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, pause);
    });
  }
}

// A view that fails to draw must not end the watch.
onChange(() => queueMicrotask(drawPage));
addEventListener("hashchange", followAddress);
// Another tab has signed in or out.
addEventListener("storage", () => (session() ? location.reload() : startAfresh()));
document.addEventListener("visibilitychange", () => wake());
state.trouble = sessionStorage.getItem(LAST_TROUBLE);
sessionStorage.removeItem(LAST_TROUBLE);
await followAddress();
watch();
