// Turns the answer boxes into one line of text to paste. classroom/grading/copied_text.py reads that text.
const question = document.getElementById("question");
const toPaste = document.getElementById("to-paste");
const copyStatus = document.getElementById("copy-status");
let answering = { code: "", storageKey: "" };

const controls = () => [...question.querySelectorAll("input, select, textarea")];
const isTick = (control) => control.matches("[type=checkbox], [type=radio]");

// Returns the name and text of each of a part's boxes, in the key's order. Ticked options make one box.
function boxesOf(part) {
  if (part.dataset.holds === "ticks") {
    return [{ name: "", text: Array.from(part.querySelectorAll(":checked"), ({ value }) => value).join(", ") }];
  }
  return [...part.querySelectorAll(".box")]
    .sort((a, b) => a.dataset.position - b.dataset.position)
    .map((box) => ({ name: box.dataset.name, text: box.value.trim() }));
}

// Returns the number that grading is sure to read in a box, or "". Tests hold this against the Python reader.
function plainNumber(text) {
  const plain = /^[-−]?(0|[1-9]\d{0,11})(\.\d{1,20}|,\d\d?|\/[1-9]\d{0,11})?$|^[-−]?(0?\.|0,)\d{1,20}$/;
  return plain.test(text) ? text.replace("−", "-").replace(",", ".").replace(/^-?(?=\.)/, (sign) => `${sign}0`) : "";
}

// Says how a part's boxes will be read. The page has no key, so it cannot say whether they are right.
function reading(part) {
  const { holds } = part.dataset;
  const boxes = boxesOf(part);
  if (!boxes.some(({ text }) => text)) return "Empty.";
  if (holds === "nothing") return "Sent as typed, for a person to mark.";
  const lists = { "Read as": [], "Sent as typed, and read at grading": [], Empty: [] };
  const [read, asTyped, empty] = Object.values(lists);
  for (const { name, text } of boxes) {
    const value = { number: plainNumber(text), expression: "" }[holds] ?? text;
    const start = name ? `${name} = ` : "";
    if (!text) empty.push(name);
    else if (value) read.push(start + value);
    else asTyped.push(`${start}“${text}”`);
  }
  const filled = Object.entries(lists).filter(([, list]) => list.length);
  return filled.map(([words, list]) => `${words}: ${list.join("; ")}`).join("\n");
}

// Each box is quoted as in a CSV file, so that nothing typed in it can be taken for a separator or a label.
function partText(part) {
  const quoted = ({ text }) => `"${text.replaceAll('"', '""').replace(/\s*\n\s*/g, " ¶ ")}"`;
  return `${part.dataset.label} ${boxesOf(part).map(quoted).join(", ")}`.trim();
}

function showAnswer() {
  const parts = [...question.querySelectorAll(".part")];
  for (const part of parts) {
    const [line, text] = [part.querySelector(".reading"), reading(part)];
    // A screen reader speaks every line that is written to, changed or not.
    if (line.textContent !== text) line.textContent = text;
  }
  toPaste.value = [answering.code, ...parts.map(partText)].join("; ");
}

// Call once a variant's boxes are on the page. Brings back what was typed under `storageKey` in this tab.
function startAnswering(code, storageKey) {
  answering = { code, storageKey };
  copyStatus.textContent = "";
  try {
    const [kept, all] = [JSON.parse(sessionStorage.getItem(storageKey)), controls()];
    if (kept?.length === all.length) all.forEach((control, at) => (control[isTick(control) ? "checked" : "value"] = kept[at]));
  } catch {
    // The browser refuses storage, so the boxes start empty.
  }
  showAnswer();
}

function edited({ target }) {
  if (target.type === "checkbox" && target.checked) {
    // "None of these" and the other options exclude each other.
    for (const other of target.closest(".part").querySelectorAll(":checked")) {
      other.checked = other.matches(".none") === target.matches(".none");
    }
  }
  const before = toPaste.value;
  showAnswer();
  if (copyStatus.textContent && toPaste.value !== before) {
    copyStatus.textContent = "Your answer has changed. Copy and paste it again.";
  }
  try {
    const typed = controls().map((control) => (isTick(control) ? control.checked : control.value));
    sessionStorage.setItem(answering.storageKey, JSON.stringify(typed));
  } catch {
    // The browser refuses storage, so a reload will empty the boxes.
  }
}

async function copyAnswer() {
  try {
    await navigator.clipboard.writeText(toPaste.value);
    return true;
  } catch {
    // A page in a frame or in an app may be refused the clipboard. On an iPhone, select() selects nothing.
    toPaste.focus();
    toPaste.setSelectionRange(0, toPaste.value.length);
    return document.execCommand("copy");
  }
}

question.addEventListener("input", edited);
document.getElementById("copy").addEventListener("click", async () => {
  copyStatus.textContent = (await copyAnswer())
    ? "Copied. Now paste it as your answer, and submit it there."
    : "This browser would not copy. Select all of the text in the box above, and copy it yourself.";
});
