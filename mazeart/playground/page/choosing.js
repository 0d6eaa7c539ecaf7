// Where a piece comes from: the presets' thumbnails, and files that are dropped or picked.
import { ask, button, byId, make, opening, post } from "./common.js";
import { WHOLE, cropper } from "./cropping.js";
import { triedButton } from "./trials.js";

const MEGABYTES = opening.most_upload / 1e6;
// A portrait's page takes the shape of its crop. These are millimetres: the art's longer side, and both margins.
const LONGER_SIDE = 390, MARGINS = 30;
const THUMBNAIL_PIXELS = 520;

export function offerPresets(choose) {
  const dialog = byId("presets");
  const card = (name, ...children) => make("button", { onclick() { dialog.close(); choose(name); } }, ...children, name);
  const own = opening.own.map((name) => [name, make("img", { alt: "", hidden: true })]);
  const shown = opening.showcase.map((name) => [name, make("img", { alt: "", src: `thumbnails/${name}.jpg` })]);
  byId("cards").append(...[...own, ...shown].map(([name, picture]) => card(name, make("span", {}, picture))));
  const others = opening.presets.filter((name) => ![...opening.own, ...opening.showcase].includes(name));
  byId("others").append(others.length ? "Also: " : "", ...others.map((name) => card(name)));
  byId("drop-hint").textContent = `Or open a photograph, a picture of a maze, or anything that mazeart wrote, up to ${MEGABYTES} MB. It is not saved in your folder.`;
  return async () => {
    dialog.showModal();
    while (dialog.open && own.length) {
      const [preset, picture] = own.shift();
      const answer = await ask("thumbnail", { preset, pixels: 360 }).catch(() => null);
      if (answer) Object.assign(picture, { src: answer.picture, hidden: false });
    }
  };
}

export function pickFile() {
  return new Promise((resolve) => make("input", { type: "file", onchange: ({ target }) => resolve(target.files[0]) }).click());
}

export async function upload(file) {
  if (file.size > opening.most_upload) throw { problem: `${file.name} is over the limit of ${MEGABYTES} MB; use a smaller file.` };
  return (await (await post(`upload?name=${encodeURIComponent(file.name)}`, file)).json()).name;
}

// Shows the dialog. `fill` is given a function that closes it with an answer, and a signal that it has closed.
function inDialog(title, fill) {
  const dialog = byId("uses"), closed = new AbortController();
  return new Promise((resolve) => {
    byId("uses-title").textContent = title;
    byId("use-list").replaceChildren(...fill((answer) => { dialog.close(); resolve(answer); }, closed.signal));
    dialog.onclose = () => dialog.open || closed.abort();
    dialog.showModal();
  });
}

async function whileBusy(work) {
  document.body.classList.add("opening");
  return work.finally(() => document.body.classList.remove("opening"));
}

// Gives the changes that the file makes, with a `preset` if it starts a new piece. `shown` is the preview on screen.
export async function openFile(file, shown) {
  const name = await upload(file), given = {};
  for (;;) {
    const found = await whileBusy(ask("open", { preset: name, changes: given })).catch((error) => {
      const problem = error.heavy ? `It ${error.problem}` : error.problem.replace(/^[^:]*\.\w+: /, "It ").replace(/^It (?=["A-Z])/, "");
      throw error.stopped ? error : { problem: `${file.name} could not be opened. ${problem}` };
    });
    if (found.preset) return { preset: found.preset, changes: {}, warnings: found.warnings };
    if (found.holds === "palette") return { changes: { "style.palette": name } };
    if (!found.missing) return askUse(file.name, name, found, shown?.is_photo ? null : shown);
    const wanted = await inDialog(`${file.name} needs ${found.missing.name}`, (done) => [
      make("p", {}, "It was made from that file, and holds only its name."),
      button(`Choose ${found.missing.name}…`, async () => done(await pickFile()), { className: "cure" }),
    ]);
    given[found.missing.setting] = await upload(wanted);
  }
}

// The settings of the piece on screen that could take the file, by what it would do there.
function usesIn(shown, holds) {
  if (!shown) return {};
  const { settings, tools } = shown, subject = settings.truchet ? "truchet" : settings.maze && !settings.maze.file && "maze";
  const isMaze = tools.includes("open");
  if (holds === "font") {
    return {
      "The caption's font": "caption.font",
      "The font of a word's shape": settings[subject]?.text && `${subject}.font`,
      "The hidden word's font": settings.reveal?.text && "reveal.font",
      "The font in the middle": settings.inset?.text && "inset.font",
    };
  }
  return {
    "Draw it in this design": holds === "photograph" && settings[subject]?.image && `${subject}.image`,
    "Fill its silhouette": subject && `${subject}.mask`,
    "Put it in the middle": subject && "inset.picture",
    "Hide it in the route": subject && (settings.maze || settings.truchet.maze === "turn") && "reveal.mask",
    "Put it at the start": isMaze && "style.start_picture",
    "Put it at the finish": isMaze && "style.finish_picture",
  };
}

function askUse(title, name, { holds, picture, starts }, shown) {
  const uses = Object.entries(usesIn(shown, holds)).filter(([, setting]) => setting);
  if (!picture && !uses.length) throw { problem: "A picture of a maze has no words for a font; choose a preset first." };
  return inDialog(title, (done, closed) => {
    let crop = WHOLE, previewing = new AbortController();
    const said = make("p", { className: "refused", role: "alert" });
    // Only what can be drawn closes the dialog.
    const tried = async (next, request) => {
      previewing.abort();
      said.textContent = "";
      const { faults: [fault] } = await whileBusy(ask("preview", { ...request, pixels: 100 }, closed)).catch((error) => ({ faults: [error] }));
      if (fault && !(fault.setting && fault.setting in request.changes)) said.textContent = fault.heavy ? `It ${fault.problem}` : fault.problem;
      else done(next);
    };
    const changesFor = (setting) => ({ [setting]: name, ...(setting.endsWith(".image") && { "picture.crop": `[${crop}]` }) });
    const answering = { shown, signal: closed, take: (changes) => done({ changes }), refuse(problem) { said.textContent = problem; } };
    const offers = uses.map(([label, setting]) => triedButton(label, setting, () => changesFor(setting), answering));
    const others = offers.map(({ element }) => element);
    checkInTurn(offers, closed);
    if (!picture) return [make("div", { className: "buttons" }, ...others), said];
    const asMaze = { preset: name, changes: {} };
    others.push(button("Solve it: it is a maze", () => tried(asMaze, asMaze)));

    const photo = make("img", { src: picture, alt: "" }), isPhoto = holds === "photograph";
    const stateOf = (preset) => ({ preset, changes: isPhoto ? pageFor(crop, photo) : {} });
    const cards = Object.entries(starts).map(([label, preset]) => {
      const frame = make("span");
      return { preset, frame, card: make("button", { onclick: () => done(stateOf(preset)) }, frame, label) };
    });
    async function preview() {
      previewing.abort();
      const signal = AbortSignal.any([closed, (previewing = new AbortController()).signal]);
      for (const { card } of cards) Object.assign(card, { ariaBusy: true, disabled: false });
      for (const { preset, frame, card } of cards) {
        const answer = await ask("preview", { ...stateOf(preset), pixels: THUMBNAIL_PIXELS }, signal).catch((error) => ({ faults: [error] }));
        if (signal.aborted) return;
        const [fault] = answer.faults;
        frame.replaceChildren(fault ? make("small", {}, fault.problem) : make("img", { alt: "", src: answer.picture }));
        Object.assign(card, { ariaBusy: false, disabled: Boolean(fault) });
      }
    }
    photo.decode().then(preview);
    const original = isPhoto ? cropper(photo, crop, null, (box) => { crop = box; preview(); }) : make("div", { className: "crop" }, photo);
    return [
      make("div", { className: "portraits" },
        make("figure", {}, original, make("figcaption", {}, isPhoto ? "Drag to crop. A face should fill the frame." : "")),
        ...cards.map(({ card }) => card)),
      make("div", { className: "buttons" }, make("span", {}, "Or"), ...others),
      said,
    ];
  });
}

async function checkInTurn(offers, closed) {
  for (const { check } of offers) if (!closed.aborted) await check();
}

function pageFor(crop, photo) {
  const sides = [(crop[2] - crop[0]) * photo.naturalWidth, (crop[3] - crop[1]) * photo.naturalHeight];
  const [width, height] = sides.map((side) => Math.round(LONGER_SIDE * side / Math.max(...sides) + MARGINS));
  return { "picture.crop": `[${crop}]`, "page.size": `${width}x${height}mm` };
}

// The crop keeps the shape of the art, so that all of it is drawn.
export async function recrop(asked, { settings, art: [left, top, right, bottom] }) {
  const photo = make("img", { src: (await ask("photograph", asked)).picture, alt: "" });
  await photo.decode();
  const shape = (right - left) / (bottom - top) * photo.naturalHeight / photo.naturalWidth;
  let crop = settings.picture?.crop ?? WHOLE;
  return inDialog("Drag to crop", (done) => [
    make("figure", { className: "alone" }, cropper(photo, crop, shape, (box) => { crop = box; })),
    button("Use this part", () => done({ "picture.crop": `[${crop}]` }), { className: "cure" }),
  ]);
}

export function whenDropped(take) {
  document.ondragover = (event) => { event.preventDefault(); document.body.classList.add("dropping"); };
  document.ondragleave = () => document.body.classList.remove("dropping");
  document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    if (event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
  };
}
