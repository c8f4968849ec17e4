// How an attempt counts toward a topic's standing, and the words that tell the student.

export const RECENT_SCORES = 8;
const SHARE_AFTER = { nothing: 1, hints: 0.5, answer: 0 };
const RULE = "Only the first check is scored. It counts half after a hint, and 0 once the answer is shown.";

/** Returns how much of the solution the student has seen: "nothing", "hints" or the "answer". */
export const helpTaken = ({ hints }, hintCount) => (!hints ? "nothing" : hints < hintCount ? "hints" : "answer");

/** Scores a question, unless it has its score already. */
export function scoreOnce(work, standing, score) {
  if (work.scored) return;
  Object.assign(work, { scored: true, score });
  standing.tried += 1;
  standing.recent = [...standing.recent, score].slice(-RECENT_SCORES);
}

/** Counts a marked answer that was given after `help`. Checking the same answer twice is one attempt. */
export function countAttempt(work, standing, { status, credit }, help) {
  if (!work.checked && !work.solved) work.attempts += 1;
  work.checked = true;
  scoreOnce(work, standing, SHARE_AFTER[help] * credit);
  if (status !== "correct" || work.solved || help === "answer") return;
  Object.assign(work, { solved: true, solvedWithHints: help === "hints" });
  standing.solved += 1;
}

const percent = (share) => `${Math.round(100 * share)}%`;

export function scoringRule({ scored, score }, help) {
  if (scored) return `Your score for this question is ${percent(score)}. ${RULE}`;
  if (help === "hints") return "You took a hint, so your first check now counts half, or 0 once the answer is shown.";
  return `Answer in full before you check. ${RULE}`;
}

/** Returns the headline and the detail of what a marked answer is told. */
export function verdictOf({ status, credit, parts }, { attempts, solved, solvedWithHints }) {
  if (status !== "correct") {
    const headline = status === "partial" ? `Partly right: ${percent(credit)} of the marks.` : "Not right yet.";
    return [headline, solved ? "You solved this one earlier." : `Attempt ${attempts}. Correct it and check again.`];
  }
  if (!solved) return ["Correct.", "Now try one without the answer."];
  if (Object.values(parts).some(({ outcomes }) => outcomes.includes("follows")))
    return ["Full marks.", "Some values follow from your own rounding."];
  if (attempts > 1) return ["Correct!", `Solved on attempt ${attempts}.`];
  return ["Correct!", solvedWithHints ? "Solved with hints." : "Right first time."];
}
