// The explorer page. Its data is written by discourse_nlg.publishing.explorer.
document.addEventListener("DOMContentLoaded", async () => {
  const root = document.getElementById("explorer");
  if (!root) return;
  const PAGE_SIZE = 15;
  const FILES_KEPT = 6;

  // Strings become text nodes, so that no output is ever read as HTML.
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.flat().filter(Boolean));
    return element;
  };
  const inWords = (name) => name.replaceAll("_", " ");

  const files = new Map();
  const load = (name) => {
    const loading = files.get(name) ?? new Promise((resolve, reject) => {
      const script = make("script", { src: `explorer-data/${name}.js` });
      script.onload = () => (script.remove(), resolve(script.value));
      script.onerror = () => (files.delete(name), reject(new Error(`Could not load ${name}.js.`)));
      document.head.append(script);
    });
    files.delete(name);
    files.set(name, loading);
    if (files.size > FILES_KEPT) files.delete(files.keys().next().value);
    return loading;
  };
  const index = await load("index");

  const has = (row, kind) => row.faults.some((fault) => fault.kind === kind);
  // Where the fact checker has run, its verdict decides.
  const isFaulty = (row) => (row.verdict ? row.verdict !== "clean" : row.faults.length > 0);
  const FILTERS = {
    texts: (test) => [
      ["all", "All items", () => true],
      ["faulty", "A fault in either", (a, b) => isFaulty(a) || isFaulty(b)],
      ["only-a", "A fault in A alone", (a, b) => isFaulty(a) && !isFaulty(b)],
      ["only-b", "A fault in B alone", (a, b) => isFaulty(b) && !isFaulty(a)],
      ...Object.keys(test.faults).map((kind) => [
        kind, `Fault: ${inWords(kind)}`, (a, b) => has(a, kind) || has(b, kind),
      ]),
    ],
    trees: () => [
      ["all", "All documents", () => true],
      ["a-ahead", "A ahead on Blocked τ", (a, b) => a.blocked_tau > b.blocked_tau],
      ["b-ahead", "B ahead on Blocked τ", (a, b) => b.blocked_tau > a.blocked_tau],
    ],
  };
  const FIRST_PAIR = {
    texts: ["rstt2t", "factt2t"].map((name) => RegExp(`^${name}, (few-shot, 5|zero-shot, 10)%, seed 1 `)),
    trees: [/^DepStructurer, 100%, seed 1 /, /^Pointer network, 100%, seed 1 /],
  };

  function markedText({ text, faults, verdict }, test) {
    const characters = [...text]; // Python's offsets count code points.
    const edges = faults.flatMap((fault) => [fault.start, fault.end]);
    const cuts = [...new Set([0, characters.length, ...edges])].sort((x, y) => x - y);
    const pieces = cuts.slice(1).flatMap((end, n) => {
      const piece = characters.slice(cuts[n], end).join("");
      const covering = faults.filter((fault) => fault.start <= cuts[n] && end <= fault.end);
      const ending = covering.filter((f) => f.end === end).map((f) => faults.indexOf(f) + 1);
      return [
        covering.length ? make("mark", {}, piece) : piece,
        ending.length && make("sup", {}, ending.join(",")),
      ];
    });
    const explained = faults.map((fault) => make(
      "li", {}, make("b", {}, test.faults[fault.kind]), " ", fault.detail && make("code", {}, fault.detail),
    ));
    const none = verdict ? "No fault found." : "Nothing flagged. Its truth was not checked.";
    const remark = {
      unjudged: "Unjudged: these faults may only be wording that the checker cannot read.",
      clean: faults.length && "The fact checker finds no fault in this text.",
    }[verdict];
    return [
      make("p", {}, text ? pieces : "(empty)"),
      faults.length ? make("ol", {}, explained) : make("p", { className: "quiet" }, none),
      remark && make("p", { className: "quiet" }, remark),
    ];
  }

  function drawnTree({ order, heads, tau, blocked_tau }, source) {
    const depth = (unit) => (heads?.[unit - 1] ? 1 + depth(heads[unit - 1]) : 0);
    const rows = order.map((unit, place) => {
      const inBlock = order[place - 1] === unit - 1 || order[place + 1] === unit + 1;
      const head = heads?.[unit - 1];
      const truth = source?.heads[unit - 1];
      const named = (number) => (number ? `under ${number}` : "root");
      const wrong = source && truth !== head ? `; should be ${named(truth)}` : "";
      const row = make(
        "li", {}, make(inBlock ? "mark" : "b", {}, `${unit}`), " ", source?.units[unit - 1],
        heads && make("span", { className: "quiet" }, ` (${named(head)}${wrong})`),
      );
      row.style.paddingLeft = `${0.7 * Math.min(depth(unit), 8)}rem`;
      return row;
    });
    return [make("p", {}, `Blocked τ ${blocked_tau}, τ ${tau}`), make("ul", {}, rows)];
  }

  function item(test, a, b, source) {
    const side = (name, row) => make(
      "div", {}, make("h3", {}, name),
      test.kind === "texts" ? markedText(row, test) : drawnTree(row, source),
    );
    const given = source?.plan && make(
      "details", {}, make("summary", {}, "Plan and reference"),
      make("p", {}, source.reference), make("p", {}, make("code", {}, source.plan)),
    );
    const sides = make("div", { className: "sides" }, side("A", a), side("B", b));
    return make("div", { className: "item" }, make("h2", {}, `Item ${a.id}`), sides, given);
  }

  const controls = make("div", { className: "controls" });
  const status = make("p", { role: "status" });
  const checks = make("p", { className: "quiet" });
  const items = make("div", {});
  const pages = make("p", { className: "pages" });
  root.replaceChildren(controls, status, checks, items, pages);
  const menus = {};
  for (const [name, label] of [["test", "Test set"], ["show", "Show"], ["a", "Run A"], ["b", "Run B"]]) {
    menus[name] = make("select", { name });
    menus[name].onchange = () => (location.hash = address({ page: 1 }));
    controls.append(make("label", {}, label, menus[name]));
  }
  const address = (more) => {
    const chosen = Object.entries(menus).map(([name, menu]) => [name, menu.value]);
    return new URLSearchParams({ ...Object.fromEntries(chosen), ...more }).toString();
  };
  const choose = (name, options, wanted, fallback = options[0]) => {
    const chosen = options.find((option) => option.id === wanted) ?? fallback;
    menus[name].replaceChildren(...options.map(({ id, label }) => make("option", { value: id }, label)));
    menus[name].value = chosen.id;
    return chosen;
  };

  async function show() {
    const hash = location.hash;
    const view = new URLSearchParams(hash.slice(1));
    const test = choose("test", index.tests, view.get("test"));
    const filters = FILTERS[test.kind](test).map(([id, label, keeps]) => ({ id, label, keeps }));
    const { keeps } = choose("show", filters, view.get("show"));
    const runs = ["a", "b"].map((name, side) => {
      const usual = test.runs.find((run) => FIRST_PAIR[test.kind][side].test(run.label));
      return choose(name, test.runs, view.get(name), usual ?? test.runs.at(-side));
    });
    status.textContent = "Loading…";
    const wanted = [...runs.map((run) => run.file), test.sources];
    const [first, second, sources] = await Promise.all(wanted.map((name) => name && load(name)));
    if (hash !== location.hash) return; // A later choice has overtaken this one.

    const others = new Map(second.map((row) => [row.id, row]));
    const shared = first.filter((row) => others.has(row.id)).map((row) => [row, others.get(row.id)]);
    const kept = shared.filter((pair) => keeps(...pair));
    const last = Math.max(1, Math.ceil(kept.length / PAGE_SIZE));
    const page = Math.min(last, Math.max(1, parseInt(view.get("page")) || 1));
    const faulty = (side) => shared.filter((pair) => isFaulty(pair[side])).length;
    status.textContent = `${kept.length} of ${shared.length} items. Page ${page} of ${last}. ` + (
      test.kind === "texts"
        ? `${first[0]?.verdict ? "Faulty" : "Flagged"} texts: ${faulty(0)} in A, ${faulty(1)} in B.`
        : "Units are numbered by their true position, and indented under their heads. " +
          "A marked unit stands beside its true neighbour."
    );
    checks.textContent = test.checks.join(" ");
    const shown = kept.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    items.replaceChildren(...shown.map(([a, b]) => item(test, a, b, sources?.[a.id])));
    const link = (words, to) => to >= 1 && to <= last && make(
      "a", { href: `#${address({ page: to })}`, onclick: () => root.scrollIntoView() }, words,
    );
    pages.replaceChildren(...[link("Previous page", page - 1), link("Next page", page + 1)].filter(Boolean));
  }
  const showOrExplain = () => show().catch((error) => (status.textContent = error.message));
  addEventListener("hashchange", showOrExplain);
  showOrExplain();
});
