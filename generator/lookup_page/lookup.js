// Finds, decrypts and shows one student's variant. sealing.py describes the encryption.
const NAME_BYTES = 8;
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const BODY_SECRET_BYTES = 16;
const site = JSON.parse(document.getElementById("sealed").textContent);
const form = document.querySelector("form");
const message = document.getElementById("message");
const variant = document.getElementById("variant");
const utf8 = (text) => new TextEncoder().encode(text);

// `loose_form` in sealing.py must agree.
function looseForm(identifier) {
  const unseen = /[\s\x1c-\x1f\x85\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g;
  return identifier.normalize("NFKC").replace(unseen, "").toLowerCase().replace(/^0+(?=[0-9]+$)/, "");
}

async function derive(secret, algorithm, length) {
  const source = await crypto.subtle.importKey("raw", secret, algorithm.name, false, ["deriveBits"]);
  return new Uint8Array(await crypto.subtle.deriveBits({ hash: "SHA-256", ...algorithm }, source, 8 * length));
}

// Returns the content of the entry that the secret opens, or null if the page has no such entry.
async function unsealed(secret) {
  const derived = await derive(secret, { name: "HKDF", salt: utf8(site.salt), info: utf8("") }, NAME_BYTES + KEY_BYTES);
  const name = Array.from(derived.slice(0, NAME_BYTES), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!(name in site.entries)) return null;
  const entry = Uint8Array.from(atob(site.entries[name]), (character) => character.charCodeAt(0));
  const key = await crypto.subtle.importKey("raw", derived.slice(NAME_BYTES), "AES-GCM", false, ["decrypt"]);
  const cipher = { name: "AES-GCM", iv: entry.slice(0, NONCE_BYTES) };
  return new Uint8Array(await crypto.subtle.decrypt(cipher, key, entry.slice(NONCE_BYTES)));
}

async function entryFor(typed) {
  const stretching = { name: "PBKDF2", salt: utf8(site.exam), iterations: site.rounds };
  const open = async (text) => unsealed(await derive(utf8(text), stretching, KEY_BYTES));
  return (await open(`loose:${looseForm(typed)}`)) ?? open(`exact:${typed}`);
}

// Shows the variant and returns "", or returns the message to show instead.
async function show(typed) {
  const entry = await entryFor(typed);
  if (!entry) {
    return `“${typed}” is not on the roster. Check it, or try your login or email. If none works, tell your instructor.`;
  }
  if (!entry.some(Boolean)) return "This question is not on your exam, so you have nothing to answer here.";
  const packed = new Blob([await unsealed(entry.slice(0, BODY_SECRET_BYTES))]).stream();
  const html = await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).text();
  const code = new TextDecoder().decode(entry.slice(BODY_SECRET_BYTES));
  question.innerHTML = html;
  document.getElementById("typed").textContent = typed;
  variant.querySelector(".code").textContent = code;
  // Classmates may share a variant and a computer, so the id is part of the key.
  startAnswering(code, [site.exam, code, looseForm(typed)].join(" "));
  variant.hidden = false;
  variant.querySelector("h2").focus();
  return "";
}

// Never leave one id's variant under another id.
form.addEventListener("input", () => {
  variant.hidden = true;
  message.textContent = "";
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const failure = "This browser could not open the question. Please update it, or use another.";
  message.textContent = await show(form.elements.student.value.trim()).catch(() => failure);
});
// Browsers offer WebCrypto only over https, on localhost and in a local file.
if (isSecureContext) {
  form.querySelector("button").disabled = false;
} else {
  form.remove();
  message.textContent =
    "This page needs https to show your question. Change http:// to https:// in the address bar. " +
    "If that does not work, tell your instructor.";
}
