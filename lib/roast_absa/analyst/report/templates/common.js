// What the page's scripts share. Users' text only ever enters the page as text nodes.
const $ = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const dated = (day, options = { dateStyle: "long" }) =>
  new Date(day).toLocaleDateString("en-GB", { ...options, timeZone: "UTC" });

// As `percent` in summary.py.
function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

// The view is the part of the address after "#". Everything shown follows from it.
const view = () => new URLSearchParams(location.hash.slice(1));

function address(changes, from = location.hash) {
  const next = new URLSearchParams(from.slice(1));
  for (const [name, value] of Object.entries(changes)) value ? next.set(name, value) : next.delete(name);
  return `#${next}`;
}

async function unpacked(id) {
  const letters = atob($(id).textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// An apostrophe keeps a spreadsheet from running a cell as a formula.
function download(name, rows) {
  const inert = (cell) => (typeof cell === "string" && /^[\s\0]*[=+\-@＝＋－＠]./s.test(cell) ? `'${cell}` : cell);
  const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const lines = rows.map((row) => `${row.map((cell) => quoted(String(inert(cell) ?? ""))).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
