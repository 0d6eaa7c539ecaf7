// Changes are tried before a button offers them, in the worker that does not draw the screen.
import { ask, button } from "./common.js";
import { changed } from "./state.js";

const PIXELS = 100;

// Why the changes cannot be drawn on a preview, if they cannot.
export async function faultOf(shown, changes, signal) {
  const request = { ...changed({ preset: shown.preset, changes: shown.applied }, changes), drawn: shown.applied, pixels: PIXELS };
  const { faults: [fault] } = await ask("thumbnail", request, signal).catch((error) => ({ faults: [error] }));
  return fault;
}

// Gives changes that work, with the `label` of any cure that they needed; or else the `problem`.
async function workable(shown, changes, setting, signal) {
  const fault = await faultOf(shown, changes, signal);
  if (!fault) return { changes };
  if (fault.heavy) return { problem: `It ${fault.problem}` };
  const request = { ...changed({ preset: shown.preset, changes: shown.applied }, changes), setting };
  const [cure] = await ask("cures", request, signal).catch(() => []);
  return cure ? { changes: { ...changes, ...cure.changes }, label: cure.label } : { problem: fault.problem ?? "" };
}

// A button that names whatever else must change with it, or is greyed with the reason why it cannot work.
// `check` tries it, as a press does if that comes first. `changesNow` gives what it would change.
export function triedButton(label, setting, changesNow, { shown, signal, take, refuse }) {
  let trial;
  const check = () => trial ??= workable(shown, changesNow(), setting, signal).then((found) => {
    if (found.label) element.textContent = `${label} (${found.label})`;
    Object.assign(element, { disabled: !found.changes, title: found.problem ?? "", ariaBusy: false });
    return found;
  });
  const element = button(label, async () => {
    element.ariaBusy = true;
    const { changes, problem } = await check();
    element.ariaBusy = false;
    if (signal.aborted) return;
    if (changes) take({ ...changes, ...changesNow() });
    else refuse(problem);
  });
  return { element, check };
}
