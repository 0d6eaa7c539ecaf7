// A control for each setting, derived from the JSON Schema. Values are text, as `--set` takes them.
import { make, mayBeAutomatic, opening, plainName, propertyOf } from "./common.js";

// Each tab's sections, and the few settings that come first. The rest are under "More".
export const TABS = {
  Design: { sections: ["truchet", "maze", "sudoku", "picture"], first: `truchet.tiles truchet.columns truchet.levels
    truchet.subset truchet.crossings truchet.maze truchet.shape truchet.image truchet.steer maze.grid maze.columns
    maze.algorithm maze.walls maze.shape maze.image sudoku.grade sudoku.puzzle` },
  Colour: { sections: ["style"], first: "style.background style.ink style.fill style.stroke style.palette style.fill_colour style.line_width style.lines" },
  Words: { sections: ["caption", "reveal", "inset"], first: "caption.title caption.subtitle truchet.text maze.text reveal.text inset.text inset.picture" },
  Page: { sections: ["page"], first: "page.size page.landscape page.margin page.dpi page.bleed page.cover" },
  Route: { sections: ["solution"], first: "solution.solver solution.colour solution.width" },
  Pen: { sections: ["plot"], first: "plot.device plot.pen_width plot.hatch plot.hatch_style plot.pens plot.cut plot.kerf" },
};
const LABELS = {
  "truchet.maze": "Maze by", "truchet.text": "Shape of a word", "maze.text": "Shape of a word",
  "reveal.text": "Hidden word", "inset.text": "Words in the middle", "inset.picture": "Logo",
  "truchet.image": "Photograph", "maze.image": "Photograph", "truchet.mask": "Silhouette", "maze.mask": "Silhouette",
};
// Sliders cover the useful part of these ranges; the box beside them takes any value.
const SLIDER_LIMITS = { columns: 100, rows: 100, lines: 12, dpi: 600, min_length: 1000, gamma: 3 };
const SUGGESTIONS = {
  size: ["A5", "A4", "A3", "A2", "A1", "A0", "Letter", "Tabloid", "300x300mm", "500x700mm", "18x24in", "1920x1080px"],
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
    const button = make("button", { type: "button", title: name, ariaLabel: name, value: name, onclick: () => choose(name) });
    const stops = colours.map((colour, n) => `${colour} 0 ${100 * (n + 1) / colours.length}%`);
    button.style.background = `linear-gradient(90deg, ${stops})`;
    return button;
  }));
}

// The inputs of a setting, the one that holds its text last.
function inputsOf(setting, property) {
  const kinds = (property.anyOf ?? [property]).filter(({ type }) => type !== "null");
  const [{ type, enum: names }] = kinds, automatic = mayBeAutomatic(setting);
  if (type === "boolean" && !automatic) return [make("input", { type: "checkbox" })];
  const choices = names ?? (type === "boolean" ? ["true", "false"] : property.format === "device" && opening.devices);
  if (choices && kinds.length === 1) {
    const blank = /shape|device/.test(setting) ? "none" : "auto";
    return [make("select", {}, ...[...(automatic ? [""] : []), ...choices].map((value) => make("option", { value }, value || blank)))];
  }
  const placeholder = property.format === "file" ? "none" : automatic && !setting.endsWith(".text") ? "auto" : "";
  const inputs = [make("input", { type: "text", placeholder, spellcheck: false, autocomplete: "off" })];
  const number = kinds.find((kind) => "maximum" in kind), offered = choices || SUGGESTIONS[property.format];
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

function control(setting, change, pick) {
  const property = propertyOf(setting), [section, name] = setting.split(".");
  const inputs = inputsOf(setting, property), main = Object.assign(inputs.at(-1), { id: setting });
  const prefix = ["caption", "reveal", "inset", "picture"].includes(section) && !name.endsWith("title") ? `${section} ` : "";
  const label = LABELS[setting] ?? prefix + name.replaceAll("_", " ");
  const box = make("span", { className: "inputs" }, ...inputs);
  const row = make("div", { className: "row", title: property.description }, make("label", { htmlFor: setting }, label), box);
  row.dataset.setting = setting;
  if (property.format === "file") {
    box.append(make("button", { type: "button", ariaLabel: `Pick a file for ${label}`, onclick: () => pick(setting) }, "Pick…"));
  }
  if (property.format === "palette") row.append(swatches((chosen) => change(setting, chosen)));
  for (const input of inputs) {
    if (input !== main) input.ariaLabel = `${label} (${input.type === "range" ? "slider" : "picker"})`;
    input.oninput = () => {
      if (input !== main) main.value = input.value;
      change(setting, input.type === "checkbox" ? String(input.checked) : input.value);
    };
  }
  function show(text, keepsTyping) {
    for (const input of inputs.filter((each) => !(keepsTyping && each === document.activeElement))) {
      if (input.type === "checkbox") input.checked = text === "true";
      else if (input.type === "color") input.value = Object.assign(make("canvas").getContext("2d"), { fillStyle: text }).fillStyle;
      else input.value = plainName(text);
      if (input.selectedIndex < 0) input.append(make("option", { value: text, selected: true }, text));
    }
    for (const swatch of row.querySelectorAll(".swatches button")) swatch.ariaPressed = swatch.value === text;
  }
  return { row, show, section, name, setting, usual: asText(property.default) };
}

function applies(section, { settings, is_photo: isPhoto }) {
  const isMaze = settings.maze || settings.truchet?.maze === "turn";
  if (isPhoto) return section === "solution";
  return { reveal: isMaze || settings.reveal, inset: !settings.sudoku, picture: true, solution: true }[section] ?? settings[section];
}

// Fills the form, and gives a function that shows a preview's settings in it.
export function buildControls(form, change, pick) {
  const firsts = Object.values(TABS).flatMap(({ first }) => first.split(/\s+/));
  const panels = Object.entries(TABS).map(([tab, { sections, first }]) => {
    const all = sections.flatMap((section) => Object.keys(opening.schema[section[0].toUpperCase() + section.slice(1)].properties)
      .map((name) => `${section}.${name}`));
    const [main, rest] = [first.split(/\s+/), all.filter((setting) => !firsts.includes(setting))]
      .map((settings) => settings.map((setting) => control(setting, change, pick)));
    const more = make("details", {}, make("summary", {}, "More"), ...rest.map(({ row }) => row));
    form.append(make("div", { id: `panel-${tab}`, role: "tabpanel", ariaLabel: tab }, ...main.map(({ row }) => row), more));
    return { main, rest, more };
  });
  return (preview, changes, keepsTyping) => {
    for (const { main, rest, more } of panels) {
      for (const { row, show, section, name, setting, usual } of [...main, ...rest]) {
        const own = preview.settings[section];
        const text = changes[setting] ?? (own ? asText(own[name]) : usual);
        // One that has no effect stays while it is set, so that it can be unset.
        row.hidden = !applies(section, preview) || (preview.idle.includes(setting) && text === usual && !row.contains(document.activeElement));
        show(text === "auto" && !setting.endsWith(".text") ? "" : text, keepsTyping);
      }
      more.hidden = rest.every(({ row }) => row.hidden);
    }
  };
}
