// From the address to what is shown. Controls only change the address, and are set from it again.
const TITLE = document.title;
const folds = [...$("overview").querySelectorAll("details")];
const overviewLinks = () => [...$("overview").querySelectorAll("a")];
let openBeforePrinting = [];

function setControls(form, filters) {
  for (const control of form?.elements ?? []) {
    const value = filters.get(control.name);
    const options = [...(control.options ?? [])];
    const isOffered = options.some((option) => option.value === value);
    if (form.id === "filters" && control.options && value && !isOffered) control.add(new Option(value, value));
    const usual = (options.find((option) => option.defaultSelected) ?? options[0])?.value ?? "";
    const wanted = form.id === "filters" || isOffered ? (value ?? usual) : usual;
    if (control.value !== wanted) control.value = wanted;
  }
}

async function show() {
  const isExplorer = view().get("view") === "reviews";
  [$("explorer").hidden, $("overview").hidden] = [!isExplorer, isExplorer];
  $("to-reviews").ariaCurrent = isExplorer ? "page" : null;
  if (isExplorer) await loadReviews();
  const filters = view();
  if (filters.get("view") === "reviews") {
    setControls($("filters"), filters);
    showReviews(filters);
    document.title = `${$("view").textContent} · ${TITLE}`;
  } else {
    const choices = $("trend-choices");
    setControls(choices, filters);
    if (choices) showTrends(choices.elements.show.value, choices.elements.period.value);
    for (const fold of folds) fold.open = (filters.get("open") ?? "").split(" ").includes(fold.id);
    document.title = TITLE;
  }
}

// Show the view, and put the reader where they were in it, or else at its start.
async function arrive() {
  const place = history.state;
  await show();
  const heading = $("explorer").hidden ? $(view().get("at")) : $("view");
  ((place && overviewLinks()[place.link]) || heading)?.focus({ preventScroll: true });
  if (place) scrollTo(0, place.scroll);
  else if (heading && $("explorer").hidden) heading.scrollIntoView();
  else scrollTo(0, 0);
}

function notePlace() {
  history.replaceState({ scroll: scrollY, link: overviewLinks().indexOf(document.activeElement) }, "");
}

function follow(target) {
  if (!target) return;
  notePlace();
  history.pushState(null, "", target);
  arrive();
}

// A control changes the view where it stands, and keeps the focus.
function change(changes, how = "pushState") {
  notePlace();
  history[how](history.state, "", address({ ...changes, n: "" }));
  show();
}

addEventListener("click", (event) => {
  const target = event.target.closest?.("a[href^='#']")?.getAttribute("href");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const section = new URLSearchParams(target.slice(1)).get("at");
  follow(section && $("explorer").hidden ? address({ at: section }) : target);
});
for (const form of document.forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    // Typing on makes no further steps for Back.
    const isTyping = target.tagName === "INPUT" && view().has(target.name) && target.value;
    if (target.type !== "date" || !target.value.startsWith("0")) change({ [target.name]: target.value }, isTyping ? "replaceState" : "pushState");
  });
}
for (const fold of folds) {
  fold.addEventListener("toggle", () => {
    const open = folds.filter((each) => each.open).map((each) => each.id).join(" ");
    if (!isPrinting && $("explorer").hidden && open !== (view().get("open") ?? "")) history.replaceState(history.state, "", address({ open }));
  });
}
for (const button of document.querySelectorAll("[data-table]")) {
  button.onclick = async () => download(button.dataset.table, (await unpacked("table-data"))[button.dataset.table]);
}
$("download").onclick = () => loadReviews().then(downloadReviews);
$("print").onclick = () => print();
$("more").onclick = () => {
  const listed = $("reviews").children.length;
  history.replaceState(history.state, "", address({ n: listed + PAGE }));
  listReviews(listed + PAGE);
  $("reviews").children[listed].focus();
};

// Paper gets every row and every review of the view, and light charts of its own width.
addEventListener("beforeprint", () => {
  isPrinting = true;
  document.documentElement.classList.add("printing");
  openBeforePrinting = folds.map((fold) => fold.open);
  for (const fold of folds.filter((each) => each.classList.contains("more") && !each.open)) {
    fold.open = true;
    fold.classList.add("brief");
  }
  if ($("explorer").hidden) redraw();
  else listReviews(MOST_PRINTED);
});
addEventListener("afterprint", () => {
  isPrinting = false;
  document.documentElement.classList.remove("printing");
  folds.forEach((fold, at) => {
    fold.open = openBeforePrinting[at];
    fold.classList.remove("brief");
  });
  if ($("explorer").hidden) redraw();
  else listReviews(listLength());
});

history.scrollRestoration = "manual";
let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(notePlace, 200);
});
addEventListener("popstate", arrive);
// Browsers put old values back into forms as late as this.
addEventListener("pageshow", () => setTimeout(() => setControls($("explorer").hidden ? $("trend-choices") : reviews && $("filters"), view())));
$("more-filters").open = matchMedia("(min-width: 52em)").matches;
arrive();
