// The one way to ask a server for anything. Each failure is an Error that a student can read.

const SERVER_PATIENCE = 20_000; // milliseconds without a byte

/** A timer that calls `expired` unless it is restarted or stopped in time. */
export function countdown(milliseconds, expired) {
  let timer;
  const stop = () => clearTimeout(timer);
  const restart = () => {
    stop();
    timer = setTimeout(expired, milliseconds);
  };
  return { restart, stop };
}

/** Only silence ends a request, so a slow download takes as long as it needs. */
async function exchange(address, options, received) {
  const control = new AbortController();
  const silence = countdown(SERVER_PATIENCE, () => control.abort());
  try {
    silence.restart();
    const response = await fetch(address, { cache: "no-cache", signal: control.signal, ...options });
    const reader = response.body.getReader();
    const pieces = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      silence.restart();
      pieces.push(piece.value);
      received(piece.value.length);
    }
    return { ok: response.ok, status: response.status, body: new Blob(pieces) };
  } catch {
    const cause = control.signal.aborted ? "stopped answering" : "could not be reached";
    throw new Error(`The server ${cause}. Check your connection.`);
  } finally {
    silence.stop();
  }
}

/** Returns the whole reply as a Blob. `received` gets the size of each piece as it arrives. */
export async function download(address, options = {}, received = () => {}) {
  const { ok, status, body } = await exchange(address, options, received);
  if (ok) return body;
  if (status === 413) throw new Error("That answer is too long to check.");
  const { error } = await json(body).catch(() => ({}));
  throw new Error(error ?? `The server answered with error ${status} for ${address}.`);
}

/** Reads a Blob or a stream. A Wi-Fi login page, for one, arrives as a success. */
export const json = (body) =>
  new Response(body).json().catch(() => {
    throw new Error("The server’s reply could not be read. Check your connection.");
  });
