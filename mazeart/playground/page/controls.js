// A control for each setting, derived from the JSON Schema. Values are text, as `--set` takes them.
import { button, make, opening, plainName } from "./common.js";

// Each tab's sections, and the few settings that come first. The rest are under "More".
export const TABS = {
  Design: { sections: ["truchet", "maze", "sudoku", "picture"], first: `truchet.tiles truchet.form truchet.repeats truchet.columns
    truchet.levels truchet.subset truchet.crossings truchet.maze truchet.difficulty truchet.shape truchet.image truchet.steer
    maze.grid maze.flow maze.columns maze.difficulty maze.algorithm maze.walls maze.shape maze.image picture.crop picture.gamma
    sudoku.grade sudoku.puzzle` },
  Colour: { sections: ["style"], first: "style.background style.ink style.palette style.fill style.stroke style.fill_colour style.line_width style.lines" },
  Words: { sections: ["caption", "reveal", "inset", "labels"], first: `caption.title caption.subtitle truchet.text maze.text reveal.text
    inset.text inset.picture style.start_text style.finish_text labels.finished` },
  Page: { sections: ["page", "print"], first: "page.size page.landscape page.margin page.panels page.gap page.dpi page.bleed page.cover print.inks" },
  Route: { sections: ["solution"], first: "solution.solver solution.colour solution.width style.start_picture style.finish_picture" },
  Film: { sections: ["motion"], first: "motion.kind motion.seconds motion.fps" },
  Pen: { sections: ["plot"], first: "plot.device plot.pen_width plot.hatch plot.hatch_style plot.pens plot.cut plot.kerf plot.height plot.base" },
};
const SUBJECTS = ["truchet", "maze", "sudoku"];
const OF_A_MAZE = /^(labels\.|reveal\.|style\.(start|finish)_|truchet\.difficulty)/;
const HAS_LINES = /[._]text$|^labels\.finished$/;
// Sliders cover the useful part of these ranges; the box beside them takes any value.
const SLIDER_LIMITS = { columns: 100, rows: 100, lines: 12, dpi: 600, min_length: 1000, gamma: 3, seconds: 30, fps: 60, repeats: 24 };
const SUGGESTIONS = {
  size: ["A5", "A4", "A3", "A2", "A1", "A0", "Letter", "Tabloid", "300x300mm", "500x700mm", "18x24in", "1920x1080px"],
  "page.panels": ["[1, 1]", "[2, 1]", "[3, 1]", "[2, 2]", "[3, 2]"],
  "style.start_picture": opening.drawings,
  "style.finish_picture": opening.drawings,
  width: ["5%", "10%", "20%", "30%", "0.5mm", "1mm"],
};

function asText(value, nested = false) {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return `[${value.map((item) => asText(item, true)).join(", ")}]`;
  if (typeof value !== "object") return nested ? JSON.stringify(value) : String(value);
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)} = ${asText(item, true)}`).join(", ")}}`;
}

function swatches(choose) {
  return make("span", { className: "swatches" }, ...Object.entries(opening.swatches).map(([name, colours]) => {
    const swatch = button("", () => choose(name), { title: name, ariaLabel: name, value: name });
    const stops = colours.map((colour, n) => `${colour} 0 ${100 * (n + 1) / colours.length}%`);
    swatch.style.background = `linear-gradient(90deg, ${stops})`;
    return swatch;
  }));
}

// The inputs of a setting, the one that holds its text last.
function inputsOf(setting, property) {
  const kinds = (property.anyOf ?? [property]).filter(({ type }) => type !== "null");
  const [{ type, enum: names }] = kinds, automatic = kinds.length < (property.anyOf?.length ?? 1);
  if (HAS_LINES.test(setting)) return [make("textarea", { rows: 1, spellcheck: false })];
  if (type === "boolean" && !automatic) return [make("input", { type: "checkbox" })];
  const choices = names ?? (type === "boolean" ? ["true", "false"] : property.format === "device" && opening.devices);
  if (choices && kinds.length === 1) {
    const blank = /shape|device|form|difficulty/.test(setting) ? "none" : "auto";
    return [make("select", {}, ...[...(automatic ? [""] : []), ...choices].map((value) => make("option", { value }, value || blank)))];
  }
  const placeholder = property.format === "file" ? "none" : automatic ? "auto" : "";
  const inputs = [make("input", { type: "text", placeholder, spellcheck: false, autocomplete: "off" })];
  const number = kinds.find((kind) => "maximum" in kind), offered = choices || SUGGESTIONS[property.format] || SUGGESTIONS[setting];
  if (number) {
    const step = number.type === "integer" || number.maximum > 10 ? 1 : 0.01;
    inputs.unshift(make("input", { type: "range", min: number.minimum, max: SLIDER_LIMITS[setting.split(".")[1]] ?? number.maximum, step }));
  }
  if (property.format === "colour") inputs.unshift(make("input", { type: "color" }));
  if (offered) {
    document.body.append(make("datalist", { id: `${setting}.choices` }, ...offered.map((value) => make("option", { value }))));
    inputs.at(-1).setAttribute("list", `${setting}.choices`);
  }
  return inputs;
}

function control(setting, { change, pick, crop }) {
  const property = opening.settings[setting], { label } = property, [section, name] = setting.split(".");
  const inputs = inputsOf(setting, property), main = Object.assign(inputs.at(-1), { id: setting });
  const box = make("span", { className: "inputs" }, ...inputs);
  const row = make("div", { className: "row", title: property.description }, make("label", { htmlFor: setting }, label), box);
  row.dataset.setting = setting;
  if (["file", "palette"].includes(property.format)) box.append(button("Pick…", () => pick(setting), { ariaLabel: `Pick a file for ${label}` }));
  if (setting === "picture.crop") box.append(button("Drag…", crop, { ariaLabel: "Crop by dragging" }));
  if (property.format === "palette") row.append(swatches((chosen) => change(setting, chosen)));
  for (const input of inputs) {
    if (input !== main) input.ariaLabel = `${label} (${input.type === "range" ? "slider" : "picker"})`;
    input.oninput = () => {
      if (input !== main) main.value = input.value;
      fitLines();
      change(setting, input.type === "checkbox" ? String(input.checked) : input.value);
    };
  }
  function fitLines() {
    if (main.type === "textarea") main.rows = main.value.split("\n").length;
  }
  function show(text, keepsTyping) {
    for (const input of inputs.filter((each) => !(keepsTyping && each === document.activeElement))) {
      if (input.type === "checkbox") input.checked = text === "true";
      else if (input.type === "color") input.value = Object.assign(make("canvas").getContext("2d"), { fillStyle: text }).fillStyle;
      else input.value = plainName(text);
      if (input.selectedIndex < 0) input.append(make("option", { value: text, selected: true }, text));
    }
    fitLines();
    for (const swatch of row.querySelectorAll(".swatches button")) swatch.ariaPressed = swatch.value === text;
  }
  return { row, show, section, name, setting, usual: asText(property.default) };
}

function applies(setting, { settings, tools, is_photo: isPhoto }) {
  const section = setting.split(".")[0];
  if (isPhoto) return section === "solution";
  if (SUBJECTS.includes(section) && !settings[section]) return false;
  if (OF_A_MAZE.test(setting)) return tools.includes("open") || Boolean(section === "reveal" && settings.reveal);
  if (section === "solution") return tools.includes("ends") || Boolean(settings.sudoku);
  return section !== "inset" || !settings.sudoku;
}

// Fills the form, and gives a function that shows a preview's settings in it. `typed` has the values that were refused.
export function buildControls(form, actions) {
  const settings = Object.keys(opening.settings), firsts = Object.values(TABS).flatMap(({ first }) => first.split(/\s+/));
  const panels = Object.entries(TABS).map(([tab, { sections, first }]) => {
    const others = settings.filter((setting) => sections.includes(setting.split(".")[0]) && !firsts.includes(setting));
    const [main, rest] = [first.split(/\s+/).filter((setting) => settings.includes(setting)), others]
      .map((keys) => keys.map((setting) => control(setting, actions)));
    const more = make("details", {}, make("summary", {}, "More"), ...rest.map(({ row }) => row));
    form.append(make("div", { id: `panel-${tab}`, role: "tabpanel", ariaLabel: tab }, ...main.map(({ row }) => row), more));
    return { main, rest, more };
  });
  return (preview, typed, keepsTyping) => {
    for (const { main, rest, more } of panels) {
      for (const { row, show, section, name, setting, usual } of [...main, ...rest]) {
        const own = preview.settings[section], text = typed[setting] ?? (own ? asText(own[name]) : usual);
        // One that has no effect stays while it is set, so that it can be unset.
        const isIdle = preview.idle.includes(setting) && text === usual && !row.contains(document.activeElement);
        row.hidden = isIdle || !applies(setting, preview);
        show(text, keepsTyping);
      }
      more.hidden = rest.every(({ row }) => row.hidden);
    }
  };
}
