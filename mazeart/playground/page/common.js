// What every part of the page needs: its elements, and the server.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const opening = await (await fetch("api/opening")).json();
export const plainName = (name) => name.replace(/^upload:\w+\//, "");

// Throws { setting, problem }, with `stopped` if there was no answer.
export async function post(route, body, signal) {
  const response = await fetch(`api/${route}`, { method: "POST", body, signal }).catch(() => {
    throw { stopped: true, problem: "The playground has stopped. Start it again with `mazeart playground`." };
  });
  if (!response.ok) throw await response.json().catch(() => ({ problem: "The playground could not do that." }));
  return response;
}

export function propertyOf(setting) {
  const [section, name] = setting.split(".");
  return opening.schema[section.replace(/^./, (first) => first.toUpperCase())]?.properties[name];
}

export const mayBeAutomatic = (setting) => Boolean(propertyOf(setting)?.anyOf?.some(({ type }) => type === "null"));
