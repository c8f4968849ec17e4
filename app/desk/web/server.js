// Calls to the desk's server. Each tab is a marker of its own.

const marker = crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function call(name, details = {}, options = {}) {
  let reply;
  try {
    reply = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify({ marker, ...details }), ...options });
  } catch {
    throw new Error("The desk's server does not answer, so this was not saved. Is `bellmark review` still running?");
  }
  const isJson = reply.headers.get("Content-Type") === "application/json";
  const content = isJson ? await reply.json() : { error: await reply.text() };
  if (!reply.ok) throw new Error(content.error);
  return content;
}
