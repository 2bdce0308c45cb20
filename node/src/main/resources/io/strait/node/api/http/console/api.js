// Requests carry the session in a header. With no cookie, no other site's request has it.

const KEPT_AS = "strait-session";
const STATUS_WITHIN = 10_000;

/** The session, as { pass, name, role }; null when signed out. */
export function session() {
  return JSON.parse(localStorage.getItem(KEPT_AS));
}

export function mayOperate() {
  return session()?.role === "OPERATOR";
}

/** Takes a ticket, a token or the secret, and keeps none of them. */
export async function signIn(credential) {
  const asItIs = /^(ticket\.[0-9a-f]{32}|strait_[0-9a-f]{32}_[0-9a-f]{48})$/.test(credential);
  const bearer = asItIs
    ? credential
    : btoa(String.fromCharCode(...new TextEncoder().encode(credential)));
  const given = await request("console/sessions", bearer, { method: "POST" });
  localStorage.setItem(KEPT_AS, JSON.stringify(given));
}

/** Ends the session on every node. The browser drops it first, in case no node answers. */
export async function signOut() {
  const pass = session()?.pass;
  localStorage.removeItem(KEPT_AS);
  try {
    const signal = AbortSignal.timeout(STATUS_WITHIN);
    await request("console/sessions", pass, { method: "DELETE", keepalive: true, signal });
  } catch (failure) {
    if (failure.cause === 401) return;
    throw new Error(
      `this browser is signed out, but the session could not be ended: ${failure.message}. ` +
        "A copy of it is good for up to 12 hours, unless its token is deleted or the secret changed",
    );
  }
}

export function status() {
  return signedIn("status", { signal: AbortSignal.timeout(STATUS_WITHIN) });
}

export function command(text) {
  const id = crypto.randomUUID();
  return signedIn("commands", { method: "POST", body: JSON.stringify({ command: text, id }) });
}

async function signedIn(path, options) {
  const pass = session()?.pass;
  try {
    return await request(path, pass, options);
  } catch (failure) {
    if (failure.cause === 401 && session()?.pass === pass) localStorage.removeItem(KEPT_AS);
    throw failure;
  }
}

async function request(path, bearer, options) {
  let response;
  let reply;
  try {
    response = await fetch(`api/v1/${path}`, {
      ...options,
      headers: { Authorization: `Bearer ${bearer}` },
    });
    reply = await response.json();
  } catch {
    throw new Error("the node does not answer");
  }
  if (!response.ok) throw new Error(reply.error, { cause: response.status });
  return reply;
}
