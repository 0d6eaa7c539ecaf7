// A control for each setting, derived from the JSON Schema. Values are text, as `--set` takes them.

export const make = (tag, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

// Sliders cover the useful part of these ranges; the box beside them takes any value.
const SLIDER_LIMITS = { columns: 100, rows: 100, lines: 12, dpi: 600, min_length: 1000 };
const SECTIONS = ["truchet", "maze", "sudoku", "style", "inset", "reveal", "picture", "solution", "page", "caption", "plot"];

function asText(value, nested = false) {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return `[${value.map((item) => asText(item, true)).join(", ")}]`;
  if (typeof value !== "object") return nested ? JSON.stringify(value) : String(value);
  return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)} = ${asText(item, true)}`).join(", ")}}`;
}

function control(setting, property, palettes, change) {
  const name = setting.split(".")[1];
  const options = property.anyOf ?? [property];
  const automatic = options.some((option) => option.type === "null");
  const kinds = options.filter((option) => option.type !== "null");
  const choices = kinds[0].enum ?? (kinds[0].type === "boolean" ? ["true", "false"] : property.format === "palette" && palettes);
  const number = kinds.find((kind) => "maximum" in kind);
  const inputs = [];
  if (choices && kinds.length === 1) {
    const names = automatic ? ["", ...choices] : choices;
    inputs.push(make("select", {}, ...names.map((value) => make("option", { value }, value || "auto"))));
  } else {
    inputs.push(make("input", { type: "text", placeholder: automatic ? "auto" : "", spellcheck: false }));
    if (number) {
      const step = number.type === "integer" || number.maximum > 1 ? 1 : 0.01;
      inputs.unshift(make("input", { type: "range", min: number.minimum, max: SLIDER_LIMITS[name] ?? number.maximum, step }));
    }
    if (property.format === "colour") inputs.unshift(make("input", { type: "color" }));
  }
  const main = Object.assign(inputs.at(-1), { id: setting });
  const label = name.replaceAll("_", " ");
  const row = make("div", { className: "row", title: property.description },
    make("label", { htmlFor: setting }, label), make("span", { className: "inputs" }, ...inputs));
  row.dataset.setting = setting;
  if (choices && kinds.length > 1) {
    row.append(make("datalist", { id: `${setting}.choices` }, ...choices.map((value) => make("option", { value }))));
    main.setAttribute("list", `${setting}.choices`);
  }
  for (const input of inputs) {
    if (input !== main) input.ariaLabel = `${label} (${input.type === "range" ? "slider" : "picker"})`;
    input.oninput = () => {
      if (input !== main) main.value = input.value;
      change(setting, input.value === "" && automatic ? null : input.value);
    };
  }
  const show = (text) => inputs.filter((input) => input !== document.activeElement).forEach((input) => {
    if (input.type === "color") input.value = Object.assign(make("canvas").getContext("2d"), { fillStyle: text }).fillStyle;
    else input.value = text;
  });
  return { row, show, name, setting };
}

// Fills the form, and gives a function that shows a preset's settings in it.
export function buildControls(form, schema, palettes, change) {
  const groups = SECTIONS.map((section) => {
    const { properties } = schema[section[0].toUpperCase() + section.slice(1)];
    const inherited = (name) => section !== "solution" && ["start", "end", "min_length"].includes(name);
    const controls = Object.keys(properties).sort((a, b) => inherited(a) - inherited(b))
      .map((name) => control(`${section}.${name}`, properties[name], palettes, change));
    const details = make("details", { open: SECTIONS.indexOf(section) < 4 },
      make("summary", {}, section), ...controls.map(({ row }) => row));
    form.append(details);
    return { section, details, controls };
  });
  return (settings, changes) => {
    for (const { section, details, controls } of groups) {
      details.hidden = !settings[section];
      for (const { show, name, setting } of controls) show(changes[setting] ?? asText(settings[section]?.[name]));
    }
  };
}
