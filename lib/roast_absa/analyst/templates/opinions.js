"use strict";
// Review text only ever enters the page as text nodes.

const PAGE = 50, TOP = 12;
const LOOKS = JSON.parse(document.getElementById("looks").textContent);
const form = document.getElementById("filters");
const fields = form.elements;
const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sign = (polarity) => LOOKS[polarity][0];
const fold = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) node.append(child);
  return node;
}

function readReview([id, domain, flag, pieces, quads]) {
  return { id, domain, flag, pieces, quads: quads.map(readQuad), searched: null };
}

function readQuad([target, opinion, category, polarity]) {
  return { target, opinion, category, polarity, name: target && fold(target) };
}

function takeBlock(block) {
  block.remove();
  return JSON.parse(block.textContent).map(readReview);
}

const reviews = [...document.querySelectorAll("script.data")].flatMap(takeBlock);
let selection = [], shown = 0, isWanted = () => true;

// Filtering

function mentions(review, words) {
  review.searched ??= fold(review.pieces.map((piece) => (Array.isArray(piece) ? piece[0] : piece)).join(""));
  return review.searched.includes(words) || fold(review.id) === words;
}

const KINDS = {
  "": () => true,
  opinions: (review) => review.quads.length > 0,
  none: (review) => review.quads.length === 0 && !review.flag,
  flagged: (review) => review.flag !== "",
};

function update() {
  const polarity = fields.polarity.value, category = fields.category.value, domain = fields.domain.value;
  const target = fold(fields.target.value), words = fold(fields.search.value), isKind = KINDS[fields.show.value];
  isWanted = (quad) =>
    (!polarity || quad.polarity === polarity) &&
    (!category || quad.category === category) &&
    (!target || quad.name === target);
  selection = reviews.filter(
    (review) =>
      isKind(review) &&
      (!domain || review.domain === domain) &&
      (!(polarity || category || target) || review.quads.some(isWanted)) &&
      (!words || mentions(review, words)),
  );
  drawCategories();
  const targets = tally("name");
  drawTargets("praised", targets, "positive", "negative");
  drawTargets("criticised", targets, "negative", "positive");
  byId("count").textContent = `${number(selection.length)} of ${number(reviews.length)}`;
  byId("reviews").replaceChildren();
  shown = 0;
  showMore();
}

function filterButton(label, filters) {
  const onclick = () => {
    for (const [name, value] of Object.entries(filters)) fields[name].value = value;
    update();
  };
  return element("button", { type: "button", dir: "auto", onclick }, label);
}

// Summaries

// For each category or target name: how many selected reviews speak of it with each polarity.
function tally(key) {
  const rows = new Map();
  for (const review of selection) {
    for (const quad of review.quads) {
      if (!quad[key] || !isWanted(quad)) continue;
      let row = rows.get(quad[key]);
      if (!row) rows.set(quad[key], (row = { name: quad[key], total: 0, counts: {}, last: {} }));
      if (row.last[quad.polarity] === review) continue;
      row.last[quad.polarity] = review;
      row.counts[quad.polarity] = (row.counts[quad.polarity] ?? 0) + 1;
      row.total += 1;
    }
  }
  return [...rows.values()];
}

function drawTable(id, headings, rows, cellsOf, limit = TOP) {
  const place = byId(id).querySelector("div");
  if (!rows.length) return place.replaceChildren(element("p", { className: "note" }, "None."));
  const head = element("tr", {}, headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.slice(0, limit).map((row) => element("tr", {}, cellsOf(row)));
  place.replaceChildren(element("table", {}, element("thead", {}, head), element("tbody", {}, body)));
  if (rows.length <= limit) return;
  const onclick = () => drawTable(id, headings, rows, cellsOf, limit * 3);
  const label = `Show more (${number(rows.length - limit)} left)`;
  place.append(element("button", { type: "button", className: "link", onclick }, label));
}

function countCell(row, polarity, filters) {
  const count = row.counts[polarity];
  return element("td", {}, count ? filterButton(number(count), { ...filters, polarity }) : "0");
}

function drawCategories() {
  const rows = tally("category").sort((a, b) => b.total - a.total);
  const bar = (row, polarity) =>
    element("span", { className: polarity, style: `width:${(100 * row.counts[polarity]) / rows[0].total}%` });
  drawTable("categories", ["Reviews by category", "", ...polarities], rows, (row) => [
    element("td", {}, filterButton(row.name, { category: row.name })),
    element(
      "td",
      { className: "bars", ariaHidden: "true" },
      element("div", {}, polarities.filter((p) => row.counts[p]).map((p) => bar(row, p))),
    ),
    ...polarities.map((polarity) => countCell(row, polarity, { category: row.name })),
  ]);
}

function drawTargets(id, targets, polarity, opposite) {
  const rows = targets.filter((row) => row.counts[polarity]);
  rows.sort((a, b) => b.counts[polarity] - a.counts[polarity] || a.total - b.total);
  drawTable(id, ["Reviews by target", polarity, opposite], rows, (row) => [
    element("td", {}, filterButton(row.name, { target: row.name, polarity })),
    countCell(row, polarity, { target: row.name }),
    countCell(row, opposite, { target: row.name }),
  ]);
}

// Reviews

function drawPiece(piece, quads) {
  if (!Array.isArray(piece)) return piece;
  const [text, targets, opinions, ends] = piece;
  const covering = [...targets, ...opinions];
  const found = new Set(covering.map((at) => quads[at].polarity));
  const mark = element("mark", { className: found.size === 1 ? [...found][0] : "conflict", covering }, text);
  mark.classList.toggle("target", targets.length > 0);
  mark.classList.toggle("opinion", opinions.length > 0);
  const labels = ends.map((at) => `${at + 1}${sign(quads[at].polarity)}`).join(" ");
  return labels ? [mark, element("sup", {}, labels)] : mark;
}

function drawQuad(quad, at) {
  const phrase = (tag, text) => (text === null ? "(implicit)" : element(tag, { dir: "auto" }, text));
  return element(
    "li",
    { className: isWanted(quad) ? quad.polarity : `${quad.polarity} other`, covering: [at] },
    element("span", { className: "sign" }, `${at + 1}${sign(quad.polarity)} `),
    phrase("b", quad.target),
    " → ",
    phrase("i", quad.opinion),
    ` · ${[quad.category, quad.polarity].filter(Boolean).join(" · ")}`,
  );
}

function drawReview(review) {
  const text = review.pieces.flatMap((piece) => drawPiece(piece, review.quads));
  const article = element(
    "article",
    {},
    element("p", { className: "meta" }, [review.id, review.domain].filter(Boolean).join(" · ")),
    element("p", { className: "text", dir: "auto", lang: "" }, text),
  );
  if (review.quads.length) article.append(element("ul", {}, review.quads.map(drawQuad)));
  if (review.flag) article.append(element("p", { className: "flag" }, `Flagged: ${review.flag}.`));
  else if (!review.quads.length) article.append(element("p", { className: "note" }, "No opinions."));
  article.onmouseover = (event) => link(article, event.target.closest("mark, li")?.covering ?? []);
  article.onmouseleave = () => link(article, []);
  return article;
}

function link(article, covering) {
  for (const node of article.querySelectorAll("mark, li")) {
    node.classList.toggle("linked", node.covering.some((at) => covering.includes(at)));
  }
}

function showMore() {
  byId("reviews").append(...selection.slice(shown, shown + PAGE).map(drawReview));
  shown += PAGE;
  byId("more").hidden = shown >= selection.length;
}

// Start

function survey() {
  const found = { polarity: new Set(), category: new Set(), domain: new Set(), flags: new Map(), quads: 0 };
  for (const review of reviews) {
    if (review.domain) found.domain.add(review.domain);
    if (review.flag) found.flags.set(review.flag, (found.flags.get(review.flag) ?? 0) + 1);
    for (const quad of review.quads) {
      found.quads += 1;
      found.polarity.add(quad.polarity);
      if (quad.category) found.category.add(quad.category);
    }
  }
  return found;
}

function offer(select, values) {
  select.append(new Option("Any", ""), ...values.map((value) => new Option(value, value)));
  select.parentElement.hidden = values.length === 0;
}

const everything = survey();
const polarities = Object.keys(LOOKS).filter((polarity) => everything.polarity.has(polarity));
offer(fields.polarity, Object.keys(LOOKS).filter((name) => name !== "conflict" || polarities.includes(name)));
offer(fields.category, [...everything.category].sort());
offer(fields.domain, everything.domain.size > 1 ? [...everything.domain].sort() : []);
byId("categories").hidden = everything.category.size === 0;
byId("overview").textContent =
  `${counted(everything.quads, "opinion")} in ${counted(reviews.length, "review")}. ` +
  "Click a name or a count to see the reviews behind it.";
if (everything.flags.size) {
  const counts = [...everything.flags].map(([flag, count]) => `${flag} (${number(count)})`).join("; ");
  const button = Object.assign(filterButton("Show them", { show: "flagged" }), { className: "link" });
  byId("flags").append(`The model could not read some reviews: ${counts}. `, button);
  byId("flags").hidden = false;
}

let typing;
form.oninput = (event) => {
  clearTimeout(typing);
  if (event.target.tagName === "SELECT") update();
  else typing = setTimeout(update, 150);
};
form.onsubmit = (event) => event.preventDefault();
form.onreset = () => setTimeout(update);
byId("more").onclick = showMore;
update();
