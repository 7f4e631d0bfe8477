// Building the page. Text only ever enters it as text.

export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const ICONS = {
  first: "M6 5v14M19 5 9 12l10 7z",
  back: "M15 5l-7 7 7 7",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M5 5l10 7-10 7z",
  in: "M12 5v14M5 12h14",
  out: "M5 12h14",
  fit: "M4 12a8 8 0 1 0 3-6.2M4 4v5h5",
  save: "M12 4v11M7 10l5 5 5-5M5 20h14",
  full: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

export function dress(made, label, icon) {
  made.title = made.ariaLabel = label;
  made.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
}

export function button(label, action, icon) {
  const made = element("button", icon ? `sl-icon sl-${icon}` : "", label);
  made.type = "button";
  made.onclick = action;
  if (icon) dress(made, label, icon);
  return made;
}

export function say(target, words) {
  if (target.textContent !== words) target.textContent = words;
  target.hidden = !words;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
