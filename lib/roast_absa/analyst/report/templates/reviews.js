// The reviews that the address asks for: finding them, saying which they are, listing and downloading them.
const PAGE = 50;
const MOST_PRINTED = 5000;
const OFFERED_TARGETS = 200;
// These filters must all hold for one opinion.
const OPINION_FILTERS = ["polarity", "theme", "category", "target"];
const KINDS = new Map([["negative", "a complaint"], ["positive", "praise"], ["neutral", "a neutral opinion"], ["conflict", "a mixed opinion"]]);
const ORDERS = new Map([["newest", ["date", -1]], ["oldest", ["date", 1]], ["lowest", ["rating", 1]], ["highest", ["rating", -1]]]);

let loading, reviews, opinions, wording;
// The reviews in view, with the test of an opinion and the search that found them.
let found = { list: [] };

function loadReviews() {
  return (loading ??= unpacked("review-data").then((data) => {
    const expanded = (table) => Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column.codes?.map((code) => column.names[code]) ?? column]));
    [reviews, opinions] = [expanded(data.reviews), expanded(data.opinions)];
    wording = { flag: new Map(Object.entries(data.flags)), category: new Map(Object.entries(data.categories)) };
    // Opinions stand in the order of their reviews, so those of review r are first[r] up to first[r + 1].
    reviews.first = new Int32Array(reviews.id.length + 1);
    for (const review of opinions.review) reviews.first[review + 1]++;
    for (let at = 1; at < reviews.first.length; at++) reviews.first[at] += reviews.first[at - 1];
    offer("theme", data.opinions.theme.names.toSorted());
    offer("category", data.opinions.category.names.toSorted());
    offer("target", tally(opinions.target).slice(0, OFFERED_TARGETS).map(([name]) => name).sort());
    offer("group", data.reviews.group?.names.toSorted());
    offer("rating", ["any", ...[...new Set(reviews.rating)].filter((rating) => rating !== null).sort((a, b) => a - b).map(String)]);
  }));
}

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

const named = (filter, value) => (filter === "rating" && value === "any" ? "has a rating" : (wording[filter]?.get(value) ?? value));

function offer(filter, values) {
  $("filters").elements[filter]?.append(new Option("any", ""), ...values.filter(Boolean).map((value) => new Option(named(filter, value), value)));
}

function opinionsOf(review) {
  const list = [];
  for (let at = reviews.first[review]; at < reviews.first[review + 1]; at++) list.push(at);
  return list;
}

// A pattern for each word or "quoted phrase". It matches whole words and their plurals; * ends any way.
function searchPatterns(query) {
  const letter = "[\\p{L}\\p{M}\\p{N}]";
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
  return [...query.matchAll(/["“]([^"“”]+)["”]|[^\s"“”,]+/g)].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean).map((term) => {
    const isOpen = /.\*$/.test(term);
    const stem = isOpen ? term.slice(0, -1) : term;
    const body = stem.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/['’]/g, "['’]?").replace(/\s+/g, "\\s+");
    const isWord = (edge) => new RegExp(edge, "u").test(stem) && !unspaced.test(stem);
    const start = isWord(`^${letter}`) ? `(?<!${letter})` : "";
    const end = isOpen ? `${letter}*` : isWord(`${letter}$`) ? `(?:${/(s|x|z|ch|sh)$/i.test(stem) ? "es" : "s"})?(?!${letter})` : "";
    return new RegExp(start + body + end, "giu");
  });
}

// For each filter of whole reviews: its test, and its words.
const REVIEW_FILTERS = {
  review: [(at, value) => at + 1 === Number(value), (value) => `in position ${value} of the file`],
  status: [(at, value) => reviews.is_read[at] === (value === "read"), (value) => (value === "read" ? "read by the model" : "not read by the model")],
  flag: [(at, value) => reviews.flag[at] === value, (value) => named("flag", value)],
  group: [(at, value) => reviews.group?.[at] === value, (value) => `in the group “${value}”`],
  outside: [(at, value) => reviews.group?.[at] !== value, (value) => `outside the group “${value}”`],
  rating: [(at, value) => (value === "any" ? reviews.rating?.[at] != null : reviews.rating?.[at] === Number(value)), (value) => (value === "any" ? "with a rating" : `rated ${value}`)],
  from: [(at, value) => reviews.date?.[at] >= value, (value) => `from ${dated(value)}`],
  to: [(at, value) => reviews.date?.[at] && reviews.date[at] <= value, (value) => `up to ${dated(value)}`],
};

function find(filters) {
  const given = (names) => names.filter((name) => filters.get(name)).map((name) => [name, filters.get(name)]);
  const [ofOpinion, ofReview] = [given(OPINION_FILTERS), given(Object.keys(REVIEW_FILTERS))];
  const fits = (at) => ofOpinion.every(([name, value]) => opinions[name][at] === value);
  const patterns = searchPatterns(filters.get("q") ?? "");
  const scope = [...reviews.id.keys()].filter((at) => ofReview.every(([name, value]) => REVIEW_FILTERS[name][0](at, value)));
  const list = scope.filter((at) => (!ofOpinion.length || opinionsOf(at).some(fits)) && patterns.every((pattern) => reviews.text[at].search(pattern) >= 0));
  const [column, sign] = ORDERS.get(filters.get("order")) ?? [];
  if (reviews[column]) {
    const key = reviews[column];
    const isMissing = (at) => key[at] === null || key[at] === "";
    list.sort((a, b) => isMissing(a) - isMissing(b) || sign * ((key[a] > key[b]) - (key[a] < key[b])));
  }
  return { list, scope, fits, patterns, ofOpinion, ofReview };
}

function describe(filters) {
  const { list, scope, ofOpinion, ofReview, patterns } = found;
  const about = { polarity: (value) => `with ${KINDS.get(value) ?? value}`, theme: (value) => `on the theme “${value}”`, category: (value) => `in the category “${named("category", value)}”`, target: (value) => `about “${value}”` };
  const limits = ofReview.map(([name, value]) => [name, REVIEW_FILTERS[name][1](value)]);
  const phrases = ofOpinion.map(([name, value]) => [name, about[name](value)]);
  const words = patterns.length ? [["q", `with the words “${filters.get("q").trim()}”`]] : [];
  const joined = (parts, between) => parts.map(([, text]) => text).join(between);
  const said = [joined(phrases, " "), joined(words), joined(limits, ", ")].filter(Boolean).join(", ");
  $("view").textContent = said ? `${counted(list.length, "review")} ${said}` : `All ${counted(list.length, "review")}`;

  const notes = [];
  const base = scope.filter((at) => reviews.is_read[at]).length;
  if (!list.length) notes.push("No review meets all of these conditions.", words.length ? "Words match whole; end one with * to match its beginning." : "", "Remove a filter to see more.");
  else if (phrases.length) notes.push(`That is ${percent(list.length / base)} of the ${counted(base, "review")} read${limits.length ? ` (${joined(limits, ", ")})` : ""}.`);
  const ratings = list.map((at) => reviews.rating?.[at]).filter((rating) => rating != null);
  if (ratings.length > 1) notes.push(`Their average rating is ${(ratings.reduce((a, b) => a + b) / ratings.length).toFixed(2)}.`);
  $("view-share").textContent = notes.join(" ");
  $("applied").replaceChildren(...[...phrases, ...words, ...limits].map(([name, text]) =>
    element("li", {}, element("a", { href: address({ [name]: "", n: "" }), ariaLabel: `Remove the filter: ${text}` }, `${text} ✕`))));
}

// What the view holds, one level down. Each count is that of the view which its link opens.
function showWithin(filters) {
  const column = filters.get("theme") ? "target" : "theme";
  const keys = (at) => [...new Set(opinionsOf(at).filter((one) => found.fits(one) && opinions[column][one]).map((one) => `${opinions.polarity[one]} ${opinions[column][one]}`))];
  const items = tally(found.list.flatMap(keys)).slice(0, 10).map(([key, count]) => {
    const [, polarity, name] = key.match(/^(\S+) (.*)$/s);
    const href = address({ polarity, [column]: name, n: "" });
    return element("li", {}, element("a", { href, className: "line" }, element("span", {}, sign(polarity), name), element("span", {}, number(count))));
  });
  $("within").replaceChildren(...(items.length ? [element("h3", {}, column === "theme" ? "Themes in this view" : "Things named in this view"), element("ul", {}, ...items)] : []));
}

const sign = (polarity) => element("span", { className: `sign ${polarity}`, role: "img", ariaLabel: KINDS.get(polarity) });

// The text in stretches. Offsets count code points, and a search counts UTF-16 units.
function markedText(review) {
  const text = reviews.text[review];
  const letters = /[\ud800-\udfff]/.test(text) && [...text];
  const unit = (offset) => (letters ? letters.slice(0, offset).join("").length : offset);
  const marks = opinionsOf(review).filter(found.fits).flatMap((at) => ["target", "opinion"]
    .filter((part) => opinions[`${part}_start`][at] >= 0)
    .map((part) => [unit(opinions[`${part}_start`][at]), unit(opinions[`${part}_end`][at]), part === "target" ? "target" : `opinion ${opinions.polarity[at]}`]));
  for (const pattern of found.patterns) for (const hit of text.matchAll(pattern)) marks.push([hit.index, hit.index + hit[0].length, "hit"]);
  const cuts = [...new Set([0, text.length, ...marks.flatMap(([start, end]) => [start, end])])].sort((a, b) => a - b);
  const paragraph = element("p", { className: "text", dir: "auto" });
  cuts.slice(1).forEach((end, at) => {
    const classes = marks.filter((mark) => mark[0] <= cuts[at] && end <= mark[1]).map((mark) => mark[2]);
    const stretch = text.slice(cuts[at], end);
    paragraph.append(classes.length ? element(classes.includes("hit") ? "mark" : "span", { className: classes.join(" ") }, stretch) : stretch);
  });
  return paragraph;
}

function reviewCard(at) {
  const [date, rating, flag] = [reviews.date?.[at], reviews.rating?.[at], reviews.flag[at]];
  const facts = [`Review ${reviews.id[at]}`, date && dated(date), rating != null && `rated ${rating}`, reviews.group?.[at]];
  const labels = new Map(opinionsOf(at).map((one) => {
    const theme = opinions.theme[one] === "other" ? "" : opinions.theme[one];
    const text = theme || named("category", opinions.category[one]) || opinions.target[one];
    return [`${opinions.polarity[one]} ${text}`, element("li", { className: "tag" }, sign(opinions.polarity[one]), text)];
  }));
  return element("article", { className: "review", tabIndex: -1 },
    element("p", { className: "facts" }, facts.filter(Boolean).join(" · ")),
    markedText(at),
    flag && element("p", { className: "facts" }, `${reviews.is_read[at] ? "Read, but" : "Not read:"} it is ${named("flag", flag)}.`),
    labels.size > 0 && element("ul", {}, ...labels.values()),
  );
}

// Make the list this long, keeping the cards that it has.
function listReviews(count) {
  const box = $("reviews");
  while (box.children.length > count) box.lastChild.remove();
  box.append(...found.list.slice(box.children.length, count).map(reviewCard));
  const left = found.list.length - box.children.length;
  Object.assign($("more"), { hidden: !left, textContent: `Show ${Math.min(left, PAGE)} more of the other ${number(left)}` });
  $("unlisted").textContent = left ? `The first ${number(box.children.length)} are printed. The CSV download holds all ${number(found.list.length)}.` : "";
}

const listLength = () => Math.min(Math.max(Number(view().get("n")) || 0, PAGE), MOST_PRINTED * 4);

function showReviews(filters) {
  found = find(filters);
  describe(filters);
  showWithin(filters);
  $("reviews").replaceChildren();
  listReviews(listLength());
}

function downloadReviews() {
  const columns = ["id", "date", "rating", "group", "text", "flag"].filter((name) => reviews[name]);
  const themes = (at, polarity) => [...new Set(opinionsOf(at).filter((one) => opinions.polarity[one] === polarity).map((one) => opinions.theme[one]))].join("; ");
  const rows = found.list.map((at) => [...columns.map((name) => reviews[name][at]), themes(at, "negative"), themes(at, "positive")]);
  download("reviews-in-view", [[...columns, "complaints", "praise"], ...rows]);
}
