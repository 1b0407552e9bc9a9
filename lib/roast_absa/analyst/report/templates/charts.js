// The charts. Each is drawn when it comes near the screen, and again when its width or the colours change.
const CHARTS = JSON.parse($("chart-data").textContent);
const PERIOD_NAMES = {
  week: (day) => `week of ${dated(day, { dateStyle: "medium" })}`,
  month: (day) => dated(day, { month: "short", year: "numeric" }),
  quarter: (day) => `Q${(Number(day.slice(5, 7)) + 2) / 3} ${day.slice(0, 4)}`,
  year: (day) => day.slice(0, 4),
};
const PRINTED_WIDTH = { small: 215, large: 670 };
const LABELLED_DRIVERS = 12;

// For each chart's element, the function that gives its traces and layout.
const figures = new Map();
const drawnAs = new WeakMap();
let isPrinting = false;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
// Plotly reads tags in its labels.
const literal = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function draw(box) {
  const width = isPrinting ? PRINTED_WIDTH[box.classList.contains("large") ? "large" : "small"] : box.clientWidth;
  const look = `${width} ${colour("ink")}`;
  if (!width || !figures.has(box) || drawnAs.get(box) === look) return;
  if (!window.Plotly) document.head.append(element("script", { text: $("plotly").textContent }));
  const size = { width, height: box.clientHeight };
  const { traces, x, y, ...layout } = figures.get(box)(size);
  const axis = { fixedrange: true, gridcolor: colour("line"), linecolor: colour("line"), zeroline: false };
  Plotly.react(box, traces, {
    ...size,
    margin: { l: 42, r: 14, t: 8, b: 26 },
    font: { family: getComputedStyle(box).fontFamily, size: 12, color: colour("faint") },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    hovermode: "x",
    hoverlabel: { bgcolor: colour("paper"), bordercolor: colour("faint"), font: { color: colour("ink") } },
    showlegend: false,
    dragmode: false,
    xaxis: { ...axis, ...x },
    yaxis: { ...axis, ...y },
    ...layout,
  }, { displayModeBar: false });
  if (!drawnAs.has(box)) box.on("plotly_click", ({ points }) => follow(points[0].customdata));
  drawnAs.set(box, look);
}

const nearScreen = new Set();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) isIntersecting ? nearScreen.add(target) : nearScreen.delete(target);
  redraw();
}, { rootMargin: "300px" });

function redraw() {
  (isPrinting ? [...figures.keys()] : nearScreen).forEach(draw);
}

function chart(box, figure) {
  figures.set(box, figure);
  watcher.observe(box);
  return box;
}

function showTrends(show, period) {
  const boxes = $("trend-charts");
  if (boxes.dataset.shown === `${show} ${period}`) return;
  boxes.dataset.shown = `${show} ${period}`;
  for (const box of boxes.querySelectorAll(".chart")) {
    figures.delete(box);
    watcher.unobserve(box);
    nearScreen.delete(box);
    window.Plotly?.purge(box);
  }
  const series = CHARTS.trends.periods[period];
  const names = series.from.map(PERIOD_NAMES[period]);
  const links = (base) => series.from.map((from, at) => address({ from, to: series.to[at] }, base));
  const subjects = (CHARTS.trends.shown[show] ?? []).map((at) => ({ ...CHARTS.trends.subjects[at], ...series.of[at] }));
  const all = "#view=reviews&status=read";
  const x = ({ width }) => {
    const step = Math.ceil(names.length / Math.floor(width / 85));
    const tickvals = series.from.filter((_, at) => at % step === Math.floor((step - 1) / 2));
    const short = period === "week" ? (day) => dated(day, { day: "numeric", month: "short", year: "2-digit" }) : PERIOD_NAMES[period];
    return { type: "date", showgrid: false, showline: true, tickangle: 0, tickvals, ticktext: tickvals.map(short) };
  };
  const points = (y, base, say) => ({
    x: series.from,
    y,
    customdata: links(base),
    hoverinfo: "text",
    hovertext: names.map((name, at) => (y[at] === null ? "" : `${name}<br>${say(at)}`)),
  });
  const line = (color) => ({ mode: "lines+markers", line: { color, width: 2 }, marker: { size: names.length > 30 ? 3 : 6 } });
  const card = (title, href, figure, badge) =>
    element("figure", {}, element("figcaption", {}, element("a", { href }, title), " ", badge), chart(element("div", { className: "chart" }), figure));

  const shareCard = (subject) => {
    const say = (at) => literal(`${percent(subject.share[at])}: ${number(subject.reviews[at])} of ${number(series.read[at])}`);
    const known = series.from.map((_, at) => at).filter((at) => series.read[at]);
    const outline = [...known.map((at) => [at, subject.high[at]]), ...known.reverse().map((at) => [at, subject.low[at]])];
    // A period of two reviews must not flatten the others.
    const steady = known.filter((at) => series.read[at] >= 20);
    const top = Math.max(...known.map((at) => subject.share[at]), ...steady.map((at) => subject.high[at]), 0.01);
    const rose = subject.direction === "rose";
    const mood = rose === (subject.polarity === "negative") ? "negative" : "positive";
    const badge = subject.direction && element("span", { className: `badge ${mood}` }, `${rose ? "▲" : "▼"} ${subject.direction}`);
    return card(subject.name, subject.address, (size) => ({
      traces: [
        { x: outline.map(([at]) => series.from[at]), y: outline.map(([, y]) => y), mode: "none", fill: "toself", fillcolor: colour(`${subject.polarity}-tint`), hoverinfo: "skip" },
        { ...points(subject.share, subject.address, say), ...line(colour(subject.polarity)), cliponaxis: false },
      ],
      x: x(size),
      y: { range: [0, 1.1 * top], tickformat: "~%", nticks: 5 },
      shapes: subject.since ? [{ type: "line", x0: subject.since, x1: subject.since, yref: "paper", y0: 0, y1: 1, line: { color: colour("faint"), width: 1, dash: "dot" } }] : [],
    }), badge);
  };
  const volume = card("Reviews read", all, (size) => ({
    traces: [{ ...points(series.read, all, (at) => counted(series.read[at], "review")), type: "bar", marker: { color: colour("neutral") } }],
    x: x(size),
    y: { nticks: 5, tickformat: "~s" },
  }));
  const rated = `${all}&rating=any`;
  const rating = series.rating && card("Average rating", rated, (size) => ({
    traces: [{ ...points(series.rating, rated, (at) => series.rating[at].toFixed(2)), ...line(colour("neutral")), cliponaxis: false }],
    x: x(size),
    y: { nticks: 6, range: [0, CHARTS.scale] },
  }));
  boxes.replaceChildren(...subjects.map(shareCard), volume, ...(rating ? [rating] : []));

  const what = { negative: "each complaint", positive: "each kind of praise", category: "a complaint in each category" }[show];
  $("trend-note").textContent = `The share of each ${period}'s reviews that hold ${what ?? "a theme"}, with its 95% interval as a band. Each chart has its own scale. A dotted line marks a real change.`;
  const cell = (href, text) => element("td", {}, element("a", { href }, text));
  const columns = [links(all), ...subjects.map((subject) => links(subject.address))];
  const titles = [period, "reviews read", ...subjects.map((subject) => subject.name)];
  const rows = names.map((name, at) => series.read[at] > 0 && element("tr", {},
    element("th", { scope: "row" }, name),
    cell(columns[0][at], number(series.read[at])),
    ...subjects.map((subject, column) => cell(columns[column + 1][at], percent(subject.share[at]))),
  ));
  $("trend-table").replaceChildren(element("table", { className: "matrix" },
    element("thead", {}, element("tr", {}, ...titles.map((title) => element("th", { scope: "col" }, title)))),
    element("tbody", {}, ...rows),
  ));
}

function driverFigure({ width, height }) {
  const { drivers, unit } = CHARTS;
  const margin = { l: 54, r: 12, t: 10, b: 46 };
  const right = 1.12 * Math.max(...drivers.map((driver) => driver.share));
  const low = Math.min(0, ...drivers.map((driver) => driver.low));
  const high = Math.max(0, ...drivers.map((driver) => driver.high));
  const [bottom, top] = [low - 0.06 * (high - low), high + 0.06 * (high - low)];
  const plot = { width: width - margin.l - margin.r, height: height - margin.t - margin.b };
  const place = (driver) => [(plot.width * driver.share) / right, (plot.height * (top - driver.effect)) / (top - bottom)];

  // The themes that move the average most are named, each on a side where its name covers nothing.
  const taken = drivers.map(place).map(([x, y]) => [x - 4, y - 4, x + 4, y + 4]);
  const isFree = (box) => box[0] >= 0 && box[2] <= plot.width && !taken.some((other) => box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3]);
  const weighty = drivers.toSorted((a, b) => b.is_clear - a.is_clear || Math.abs(b.effect_on_average) - Math.abs(a.effect_on_average));
  const annotations = weighty.slice(0, LABELLED_DRIVERS).flatMap((driver) => {
    const [x, y] = place(driver);
    const length = 6.6 * driver.theme.length;
    for (const [side, lift] of [[1, 0], [-1, 0], [1, 13], [1, -13], [-1, 13], [-1, -13]]) {
      const start = side > 0 ? x + 7 : x - 7 - length;
      const box = [start, y - lift - 8, start + length, y - lift + 8];
      if (!isFree(box)) continue;
      taken.push(box);
      return { x: driver.share, y: driver.effect, text: literal(driver.theme), showarrow: false, xanchor: side > 0 ? "left" : "right", xshift: 6 * side, yshift: lift, font: { color: colour("ink") } };
    }
    return [];
  });
  const traces = ["negative", "positive"].map((polarity) => {
    const each = (value) => drivers.filter((driver) => driver.polarity === polarity).map(value);
    return {
      x: each((driver) => driver.share),
      y: each((driver) => driver.effect),
      error_y: { array: each((driver) => driver.high - driver.effect), color: `${colour(polarity)}66`, thickness: 1.5, width: 0 },
      mode: "markers",
      marker: { size: 9, color: colour(polarity), symbol: each((driver) => (polarity === "negative" ? "circle" : "diamond") + (driver.is_clear ? "" : "-open")) },
      customdata: each((driver) => driver.address),
      hoverinfo: "text",
      hovertext: each((driver) => `${literal(driver.theme)}<br>${driver.effect.toFixed(2)} ${unit}s, in ${counted(driver.reviews, "review")}`),
    };
  });
  return {
    traces,
    annotations,
    margin,
    hovermode: "closest",
    x: { range: [0, right], tickformat: "~%", title: { text: "Share of rated reviews" } },
    y: { range: [bottom, top], zeroline: true, zerolinecolor: colour("faint"), title: { text: `Difference in ${unit}s` } },
  };
}

if ($("driver-chart")) chart($("driver-chart"), driverFigure);
addEventListener("resize", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
