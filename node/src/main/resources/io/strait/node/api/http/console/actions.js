// The buttons that change something. Each gives a command, which the audit log shows.

import { command, mayOperate } from "./api.js";
import { draw, h } from "./dom.js";
import { capital } from "./format.js";
import { changed } from "./state.js";

const NOTICE_MILLIS = 6000;
const TYPE_WORDS = {
  EXTRACT: "EXTRACT",
  PUMP: "EXTRACT",
  REPLICAT: "REPLICAT",
  MAPPING: "MAPPING",
};
const underWay = new Set();
const notices = new Set();

/** With its type, since a process may be named like a keyword. */
export function named({ type, name }) {
  return type in TYPE_WORDS ? `${TYPE_WORDS[type]} ${name}` : name;
}

export function startOrStop(info) {
  if (info.status === "STOPPED" || info.status === "ABENDED") {
    return action("Start", `START ${named(info)}`);
  }
  const effect =
    info.type === "EXTRACT"
      ? "The source keeps its log until you start it again."
      : "It goes on from its checkpoint when you start it again.";
  return action("Stop", `STOP ${named(info)}`, `Stop ${info.name}? ${effect}`);
}

/** A button, which asks the question first if there is one. */
export function action(label, text, question) {
  return h(
    "button",
    {
      key: text,
      class: !question && "primary",
      title: mayOperate() ? text : "This needs the role operator",
      disabled: !mayOperate() || underWay.has(text),
      onclick: () => (question ? ask(question, label, text) : give(text)),
    },
    underWay.has(text) ? `${label}…` : label,
  );
}

function ask(question, label, text) {
  const dialog = document.getElementById("question");
  const agree = () => {
    dialog.close();
    give(text);
  };
  draw(
    dialog,
    h("p", {}, question),
    h("code", {}, text),
    h(
      "div.buttons",
      {},
      h("button", { onclick: () => dialog.close() }, "Cancel"),
      h("button.primary", { onclick: agree }, label),
    ),
  );
  dialog.showModal();
}

async function give(text) {
  underWay.add(text);
  changed();
  try {
    const reply = await command(text);
    const notice = { text: reply.messages?.join("\n") ?? `${text}: done.` };
    show(notice);
    setTimeout(dismiss, NOTICE_MILLIS, notice);
  } catch (failure) {
    show({ text: `${text}: ${capital(failure.message)}`, failed: true });
  }
  underWay.delete(text);
  changed();
}

function show(notice) {
  notices.add(notice);
  drawNotices();
}

function dismiss(notice) {
  notices.delete(notice);
  drawNotices();
}

function drawNotices() {
  draw(
    document.getElementById("notices"),
    [...notices].map((notice) =>
      h(
        "div.notice",
        { class: notice.failed && "bad" },
        h("span", {}, notice.text),
        h("button.plain", { "aria-label": "Dismiss", onclick: () => dismiss(notice) }, "×"),
      ),
    ),
  );
}
