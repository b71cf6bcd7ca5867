// The explorer page. Its data is written by discourse_nlg.publishing.interactive.explorer.
document.addEventListener("DOMContentLoaded", () => {
  const root = document.getElementById("explorer");
  if (!root) return;
  const { make, quiet, loadData, markedText } = bookElements;
  const [PAGE_SIZES, FILES_KEPT] = [{ texts: 15, trees: 5 }, 6];
  const SIDES = ["a", "b"];
  const LEVELS = { system: "System", data: "Data", seed: "Run" };

  const files = new Map();
  const load = (name) => {
    const loading = files.get(name) ?? loadData(`explorer-data/${name}.js`).catch((error) => {
      files.delete(name);
      throw error;
    });
    files.delete(name);
    files.set(name, loading);
    if (files.size > FILES_KEPT) files.delete(files.keys().next().value);
    return loading;
  };

  // Where the fact checker has run, its verdict decides.
  const isFaulty = (row) => (row.verdict ? row.verdict !== "clean" : row.faults.length > 0);
  // Each is an id, its words, and the kinds of finding that count, from whichever check.
  const TEXT_MEASURES = [
    ["comparison", "any wrong comparison", ["comparison_dropped", "comparison_added", "comparison_flipped", "relation_errors"]],
    ["left_out", "something left out", ["omitted", "omissions", "omitted_values", "misspelt_names", "empty"]],
    ["untrue", "something added or wrong", ["unsupported", "wrong_value", "wrong_predicate", "wrong_entity", "wrong_type", "hallucinations", "foreign_values"]],
    ["repeated", "something repeated", ["repeated", "repetitions", "repeated_values"]],
    ["relation_errors", "a relation error (the paper's metric)", ["relation_errors"]],
    ["rho", "an RHO error (the paper's metric)", ["repetitions", "omissions", "hallucinations"]],
    ["mistaken_identity", "a mistaken identity (the paper's metric)", ["mistaken_identity"]],
  ];
  // A measure scores a row, and higher is better. A text with the fault scores -1.
  const MEASURES = {
    texts: (test) => [
      { id: "faulty_items", label: "any fault", score: (row) => -isFaulty(row) },
      ...TEXT_MEASURES.filter(([, , kinds]) => kinds.some((kind) => kind !== "empty" && test.faults[kind])).map(
        ([id, label, kinds]) => ({ id, label, score: (row) => -row.faults.some((fault) => kinds.includes(fault.kind)) }),
      ),
    ],
    trees: () => Object.entries({ blocked_tau: "Blocked τ", tau: "Kendall's τ", uas: "right heads" }).map(
      ([id, label]) => ({ id, label, score: (row) => row[id] ?? NaN }),
    ),
  };
  // Each tests the two sides' scores for an item.
  const filtersOf = (test) => [
    { id: "all", label: "all items", keeps: () => true },
    { id: "differ", label: "items where either is better", keeps: (a, b) => a > b || b > a },
    { id: "a", label: "items where A is better", keeps: (a, b) => a > b },
    { id: "b", label: "items where B is better", keeps: (a, b) => b > a },
    test.kind === "texts" && { id: "both", label: "items where both have it", keeps: (a, b) => a < 0 && b < 0 },
  ].filter(Boolean);

  // Both directions are always counted, so that no filter gives a one-sided picture.
  function summary(test, measure, scores) {
    const count = (keeps) => scores.filter(([a, b]) => keeps(a, b)).length;
    if (test.kind === "texts") return `Texts with ${measure.label}: ${count((a) => a < 0)} in A, ${count((_, b) => b < 0)} in B.`;
    return `By ${measure.label}, A is better on ${count((a, b) => a > b)} and B on ${count((a, b) => b > a)}.`;
  }

  const address = (view) => `#${new URLSearchParams(view)}`;

  function item(test, a, b, source, view) {
    const heading = make("h2", {}, make("a", { href: address({ ...view, item: a.id }) }, `Item ${a.id}`));
    if (test.kind === "trees") return make("div", { className: "item" }, heading, drawnAnswers({ A: a, B: b }, source));
    const side = (name, row) => make("div", {}, make("h3", {}, name), markedText(row, test.faults));
    return make(
      "div", { className: "item" }, heading, source && make("p", { className: "given" }, source.plan),
      make("div", { className: "sides" }, side("A", a), side("B", b)),
      source && make("details", {}, make("summary", {}, "Reference"), make("p", {}, source.reference)),
    );
  }

  const menus = {};
  const labelled = (name, words) => make("label", {}, words, (menus[name] = make("select", { name })));
  const sideControls = (side) => make(
    "fieldset", {}, make("legend", {}, `Side ${side.toUpperCase()}`),
    Object.entries(LEVELS).map(([level, words]) => labelled(`${level}-${side}`, words)),
  );
  const [wantedItem, status] = [make("input", { name: "item" }), make("p", { role: "status" })];
  const [notes, names, items, pages] = [quiet(), make("div", { className: "names" }), make("div", {}), make("p", { className: "pages" })];
  root.replaceChildren(
    labelled("test", "Test set"), make("div", { className: "sides" }, SIDES.map(sideControls)),
    make("div", { className: "sides" }, labelled("by", "Compare by"), labelled("show", "Show")),
    make("label", {}, "Go to an item, by its number or name", wantedItem), status, notes, names, items, pages,
  );

  const offer = (name, options, chosen, onChoice) => {
    menus[name].replaceChildren(...options.map(({ id, label }) => make("option", { value: id }, label)));
    menus[name].value = chosen?.id ?? "";
    menus[name].onchange = () => (location.hash = address(onChoice(menus[name].value)));
  };

  // Runs come best first, so each system, and each choice of data, stands for its best run.
  function offerRuns(side, test, chosen, view) {
    let runs = test.runs;
    for (const level of Object.keys(LEVELS)) {
      const best = runs.filter((run, n) => n === runs.findIndex((each) => each[level] === run[level]));
      const label = (run) => `${run[level]}: ${run.score}`;
      const options = best.map((run) => ({ id: run.id, label: label(run) }));
      const current = best.find((run) => run[level] === chosen?.[level]);
      offer(`${level}-${side}`, options, current, (id) => ({ ...view, [side]: id }));
      runs = runs.filter((run) => run[level] === chosen?.[level]);
    }
  }

  function defaultView(test) {
    const rival = test.runs.find((run) => run.system !== test.runs[0].system) ?? test.runs.at(-1);
    return { a: test.runs[0].id, b: rival.id, by: MEASURES[test.kind](test)[0].id, show: "all" };
  }

  // The choices of a view that another test set offers too.
  function carriedOver(view, test) {
    const offered = { a: test.runs, b: test.runs, by: MEASURES[test.kind](test), show: filtersOf(test) };
    const kept = Object.keys(offered).filter((name) => offered[name].some((each) => each.id === view[name]));
    return { test: test.id, ...Object.fromEntries(kept.map((name) => [name, view[name]])) };
  }

  let latest = 0;
  async function show(hash) {
    const turn = ++latest;
    for (const part of [notes, names, items, pages]) part.replaceChildren();
    status.textContent = "Loading…";
    const { tests } = await load("index");
    if (turn !== latest) return;
    const asked = Object.fromEntries(new URLSearchParams(hash.slice(1)));
    // The scoreboard knows a test set only by its name, which several corpora may share.
    const named = tests.filter((each) => !asked.test || [each.id, each.name].includes(asked.test));
    const test = named.find((each) => each.runs.some((run) => run.id === asked.a)) ?? named[0];
    const chosen = { ...(test && defaultView(test)), ...asked };
    offer("test", tests, test, (id) => carriedOver(chosen, tests.find((each) => each.id === id)));
    if (!test) throw new Error(`This book has no test set called ${asked.test}. Choose one above.`);

    const view = { test: test.id, a: chosen.a, b: chosen.b, by: chosen.by, show: chosen.show };
    const runs = SIDES.map((side) => test.runs.find((run) => run.id === view[side]));
    const options = { by: MEASURES[test.kind](test), show: filtersOf(test) };
    const [measure, filter] = Object.keys(options).map((name) => {
      const current = options[name].find((each) => each.id === view[name]);
      offer(name, options[name], current, (id) => ({ ...view, [name]: id }));
      return current;
    });
    SIDES.forEach((side, n) => offerRuns(side, test, runs[n], asked.item ? { ...view, item: asked.item } : view));
    wantedItem.value = asked.item ?? "";
    wantedItem.onchange = () => (location.hash = address({ ...view, item: wantedItem.value.trim() }));
    SIDES.forEach((side, n) => {
      if (!runs[n]) throw new Error(`This test set has no run called ${view[side]}. Choose a system for side ${side.toUpperCase()}.`);
    });
    if (!measure || !filter) throw new Error(`This test set has no choice called ${measure ? view.show : view.by}. Choose one above.`);
    const wanted = [...runs.map((run) => run.file), test.sources];
    const [first, second, sources] = await Promise.all(wanted.map((name) => name && load(name)));
    if (turn !== latest) return; // A later choice has overtaken this one.

    const others = new Map(second.map((row) => [row.id, row]));
    const shared = first.filter((row) => others.has(row.id)).map((row) => [row, others.get(row.id)]);
    const scores = shared.map((pair) => pair.map(measure.score));
    const kept = shared.filter(([a], n) => (asked.item ? `${a.id}` === asked.item : filter.keeps(...scores[n])));
    if (asked.item && !kept.length) throw new Error(`These two runs share no item called ${asked.item}.`);
    const size = PAGE_SIZES[test.kind];
    const last = Math.max(1, Math.ceil(kept.length / size));
    const page = Math.min(last, Math.max(1, parseInt(asked.page) || 1));
    status.textContent = `${kept.length} of ${shared.length} items. Page ${page} of ${last}. ${summary(test, measure, scores)}`;
    notes.textContent = test.notes.join(" ");
    names.replaceChildren(...runs.map((run, n) => make("p", {}, make("b", {}, `${"AB"[n]}: `), `${run.system}; ${run.data}; ${run.seed}`)));
    items.replaceChildren(...kept.slice((page - 1) * size, page * size).map(([a, b]) => item(test, a, b, sources?.[a.id], view)));
    const link = (words, to) => to >= 1 && to <= last && make(
      "a", { href: address({ ...view, page: to }), onclick: () => root.scrollIntoView() }, words,
    );
    const links = [link("Previous page", page - 1), link("Next page", page + 1), asked.item && link("Back to the list", 1)];
    pages.replaceChildren(...links.filter(Boolean));
  }

  let viewHash = null;
  function follow() {
    // A link to a place in the page, such as the skip link, has done its work and leaves the view.
    if (viewHash !== null && location.hash && !location.hash.includes("=")) {
      return history.replaceState(null, "", viewHash || location.pathname);
    }
    viewHash = location.hash.includes("=") ? location.hash : "";
    const turn = latest + 1;
    show(viewHash).catch((error) => turn === latest && (status.textContent = error.message));
  }
  addEventListener("hashchange", follow);
  follow();
});
