// The buttons that mend an error or a warning. The worker that tries them also makes downloads, which go first.
import { ask, button, make } from "./common.js";
import { faultOf } from "./trials.js";

const unanswered = new Set();
let searching = new AbortController();

async function seek(search) {
  const { signal } = searching;
  unanswered.add(search);
  await search(signal);
  if (!signal.aborted) unanswered.delete(search);
}

export function forgetSearches() {
  searching.abort();
  searching = new AbortController();
  unanswered.clear();
}

export async function beforeSearches(work) {
  searching.abort();
  await work();
  if (!searching.signal.aborted) return;
  searching = new AbortController();
  [...unanswered].forEach(seek);
}

const cureButton = ({ label, changes }, take) => button(label, () => take(changes), { className: "cure" });

// `offer` adds to a note, and `take` is given the changes of the cure that is chosen.
export function offerCures(offer, request, take) {
  const waiting = offer(() => make("span", { className: "seeking" }, "Looking for a cure…"));
  seek(async (signal) => {
    const cures = await ask("cures", request, signal).catch(() => []);
    if (signal.aborted) return;
    waiting.forEach((each) => each.remove());
    for (const cure of cures) offer(() => cureButton(cure, take));
  });
}

export function offerAdvice(offer, shown, advice, take) {
  seek(async (signal) => {
    const fault = await faultOf(shown, advice.changes, signal);
    if (!fault && !signal.aborted) offer(() => cureButton(advice, take));
  });
}
