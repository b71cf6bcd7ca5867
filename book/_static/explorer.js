// The explorer page. Its data is written by discourse_nlg.publishing.interactive.explorer.
document.addEventListener("DOMContentLoaded", () => {
  const root = document.getElementById("explorer");
  if (!root) return;
  const { make, quiet, loadData, markedText } = bookElements;
  const [PAGE_SIZE, FILES_KEPT] = [15, 6];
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

  const has = (row, ...kinds) => row.faults.some((fault) => kinds.includes(fault.kind));
  // Where the fact checker has run, its verdict decides.
  const isFaulty = (row) => (row.verdict ? row.verdict !== "clean" : row.faults.length > 0);
  const ahead = (metric, name) => [metric, `is ahead on ${name}`, (own, other) => other[metric] !== null && own[metric] > other[metric]];
  // Each tests one side's row, and may look at the other side's.
  const FILTERS = {
    texts: (test) => [
      ["faulty_items", "has any fault", isFaulty],
      ["clean", "has no fault", (own) => !isFaulty(own)],
      test.faults.omissions && ["rho", "has an RHO error", (own) => has(own, "repetitions", "omissions", "hallucinations")],
      ...Object.keys(test.faults).map((kind) => [kind, `has: ${kind.replaceAll("_", " ")}`, (own) => has(own, kind)]),
    ],
    trees: () => [
      ahead("blocked_tau", "Blocked τ"), ahead("tau", "τ"), ahead("uas", "right heads"),
      ["right", "has the true order", (own) => own.tau === 100],
      ["wrong", "has a wrong order", (own) => own.tau < 100],
    ],
  };
  const filtersOf = (test) => [["all", "has anything", () => true], ...FILTERS[test.kind](test)]
    .filter(Boolean).map(([id, label, keeps]) => ({ id, label, keeps }));

  function item(test, a, b, source) {
    const heading = make("h2", {}, `Item ${a.id}`);
    if (test.kind === "trees") return make("div", { className: "item" }, heading, drawnAnswers({ A: a, B: b }, source));
    const side = (name, row) => make("div", {}, make("h3", {}, name), markedText(row, test.faults));
    const given = source && make(
      "details", {}, make("summary", {}, "Plan and reference"),
      make("p", {}, source.reference), make("p", {}, make("code", {}, source.plan)),
    );
    return make("div", { className: "item" }, heading, make("div", { className: "sides" }, side("A", a), side("B", b)), given);
  }

  const menus = {};
  const labelled = (name, words) => make("label", {}, words, (menus[name] = make("select", { name })));
  const sideControls = (side) => make(
    "fieldset", {}, make("legend", {}, `Side ${side.toUpperCase()}`),
    Object.entries(LEVELS).map(([level, words]) => labelled(`${level}-${side}`, words)),
    labelled(`show-${side}`, `Show items where ${side.toUpperCase()}`),
  );
  const status = make("p", { role: "status" });
  const [notes, items, pages] = [quiet(), make("div", {}), make("p", { className: "pages" })];
  root.replaceChildren(labelled("test", "Test set"), make("div", { className: "sides" }, SIDES.map(sideControls)), status, notes, items, pages);

  const offer = (name, options, chosen, onChoice) => {
    menus[name].replaceChildren(...options.map(({ id, label }) => make("option", { value: id }, label)));
    menus[name].value = chosen?.id ?? "";
    menus[name].onchange = () => (location.hash = new URLSearchParams(onChoice(menus[name].value)));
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

  let latest = 0;
  async function show(hash) {
    const turn = ++latest;
    for (const part of [notes, items, pages]) part.replaceChildren();
    status.textContent = "Loading…";
    const { tests } = await load("index");
    if (turn !== latest) return;
    const asked = Object.fromEntries(new URLSearchParams(hash.slice(1)));
    // The scoreboard knows a test set only by its name, which several corpora may share.
    const named = tests.filter((each) => !asked.test || [each.id, each.name].includes(asked.test));
    const test = named.find((each) => each.runs.some((run) => run.id === asked.a)) ?? named[0];
    offer("test", tests, test, (id) => ({ test: id }));
    if (!test) throw new Error(`This book has no test set called ${asked.test}. Choose one above.`);

    const rival = test.runs.find((run) => run.system !== test.runs[0].system) ?? test.runs.at(-1);
    const view = { a: test.runs[0].id, b: rival.id, "show-a": "all", "show-b": "all", ...asked, test: test.id, page: 1 };
    const runs = SIDES.map((side) => test.runs.find((run) => run.id === view[side]));
    const filters = SIDES.map((side) => filtersOf(test).find((each) => each.id === view[`show-${side}`]));
    SIDES.forEach((side, n) => {
      offerRuns(side, test, runs[n], view);
      offer(`show-${side}`, filtersOf(test), filters[n], (id) => ({ ...view, [`show-${side}`]: id }));
    });
    SIDES.forEach((side, n) => {
      if (!runs[n]) throw new Error(`This test set has no run called ${view[side]}. Choose a system for side ${side.toUpperCase()}.`);
      if (!filters[n]) throw new Error(`This test set has no filter called ${view[`show-${side}`]}. Choose one above.`);
    });
    const wanted = [...runs.map((run) => run.file), test.sources];
    const [first, second, sources] = await Promise.all(wanted.map((name) => name && load(name)));
    if (turn !== latest) return; // A later choice has overtaken this one.

    const others = new Map(second.map((row) => [row.id, row]));
    const shared = first.filter((row) => others.has(row.id)).map((row) => [row, others.get(row.id)]);
    const kept = shared.filter(([a, b]) => filters[0].keeps(a, b) && filters[1].keeps(b, a));
    const last = Math.max(1, Math.ceil(kept.length / PAGE_SIZE));
    const page = Math.min(last, Math.max(1, parseInt(asked.page) || 1));
    const faulty = (side) => shared.filter((pair) => isFaulty(pair[side])).length;
    const counts = test.kind === "texts" ? `${first[0]?.verdict ? "Faulty" : "Flagged"} texts: ${faulty(0)} in A, ${faulty(1)} in B.` : "";
    status.textContent = `${kept.length} of ${shared.length} items. Page ${page} of ${last}. ${counts}`;
    notes.textContent = test.notes.join(" ");
    const shown = kept.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    items.replaceChildren(...shown.map(([a, b]) => item(test, a, b, sources?.[a.id])));
    const link = (words, to) => to >= 1 && to <= last && make(
      "a", { href: `#${new URLSearchParams({ ...view, page: to })}`, onclick: () => root.scrollIntoView() }, words,
    );
    pages.replaceChildren(...[link("Previous page", page - 1), link("Next page", page + 1)].filter(Boolean));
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
