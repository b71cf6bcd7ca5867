// The playgrounds. Pyodide runs discourse_nlg.publishing.interactive.in_browser for them.
document.addEventListener("DOMContentLoaded", () => {
  const { make, quiet, loadData, markedText } = bookElements;
  const MOST_CHARACTERS = 3000; // Python runs on the page's own thread.

  const fact = (predicate, subject, value) => `[__fact_${predicate} [__arg1 ${subject} ] [__arg2 ${value} ] ]`;
  const comparing = (relation, material) => `[__content_plan
  ${fact("type", "entity0", "goblet")}
  [__rst_${relation}
    ${fact("made_of", "entity1", material)}
    ${fact("made_of", "entity0", "pewter")} ]
  ${fact("location_found", "entity0", "bergen")}
  [__optional_type [__arg1 entity1 ] [__arg2 drum ] ] ]`;
  const PLANS = {
    "A contrast": comparing("contrast", "walnut"),
    "A similarity": comparing("similarity", "pewter"),
    "An elaboration": `[__content_plan
  [__rst_elaboration
    ${fact("location_found", "entity0", "bergen")}
    ${fact("city", "bergen", "norway")} ]
  [__optional_type [__arg1 entity0 ] [__arg2 jug ] ] ]`,
  };
  const REFERENCE = "This is a goblet. Unlike the drum you saw earlier, which is made of walnut, " +
    "this goblet is made of pewter. It was discovered in Bergen.";
  const TEXTS = {
    "Materials swapped": REFERENCE.replace(/walnut|pewter/g, (word) => (word === "walnut" ? "pewter" : "walnut")),
    "Like for unlike": REFERENCE.replace("Unlike", "Like"),
    "A fact left out": REFERENCE.replace(" It was discovered in Bergen.", ""),
    "A true text": REFERENCE,
  };
  const CLAUSES = [
    "This is a goblet,", "which is made of pewter.", "It was found in Bergen,",
    "which is in Norway.", "It was buried in a field,", "where a farmer dug it up.",
  ];
  const ORDERS = {
    "Last sentence first": [5, 6, 1, 2, 3, 4],
    "Sentences reversed": [5, 6, 3, 4, 1, 2],
    "Neighbours swapped": [2, 1, 4, 3, 6, 5],
    "The true order": [1, 2, 3, 4, 5, 6],
  };

  async function startPython() {
    const data = await loadData("playground/package.js");
    const indexURL = new URL(data.pyodide, location.href).href;
    if (indexURL.startsWith("file:")) {
      throw new Error("A page on disk may not load it. Run python -m http.server in the book's folder, and open the page there.");
    }
    const pyodide = await (await import(`${indexURL}pyodide.mjs`)).loadPyodide({ indexURL });
    pyodide.unpackArchive(Uint8Array.from(atob(data.package), (each) => each.charCodeAt(0)), "zip");
    const { answer } = pyodide.pyimport("discourse_nlg.publishing.interactive.in_browser");
    const corpus = { lexicon: data.lexicon, vocabulary: data.vocabulary };
    return (kind, request) => JSON.parse(answer(kind, JSON.stringify({ ...request, ...(kind === "text" && corpus) })));
  }

  const button = (words, onclick, more) => make("button", { type: "button", onclick, ...more }, words);
  const examples = (all, choose) => make(
    "p", { className: "examples" }, "Examples: ",
    Object.entries(all).map(([name, value]) => button(name, () => choose(value))),
  );
  const table = (cells) => make("table", {}, make("tbody", {}, Object.entries(cells).map(
    ([name, value]) => make("tr", {}, make("th", { scope: "row" }, name), make("td", {}, `${value}`)),
  )));
  const panel = (title, ...children) => make("div", {}, make("p", {}, make("b", {}, title)), ...children);
  const branch = ({ label, children }) => make(
    "li", {}, make(children ? "b" : "span", {}, label), children && make("ul", {}, children.map(branch)),
  );

  // A box to type in, with examples to start from, and what `show` makes of its content.
  function editor(label, all, rows, show) {
    const box = make("textarea", { rows, maxLength: MOST_CHARACTERS, spellcheck: false });
    const result = make("div", { className: "result", ariaLive: "polite" });
    const choose = (value) => ((box.value = value), box.oninput());
    box.oninput = () => result.replaceChildren(...show(box.value));
    choose(Object.values(all)[0]);
    return [examples(all, choose), make("label", {}, label, box), result];
  }

  const KINDS = {
    plan: (ask) => editor("The plan", PLANS, 8, (plan) => {
      const { error, tree, inputs } = ask("plan", { plan });
      if (error) return [make("p", { className: "problem" }, `This is not a plan yet: ${error}`)];
      return [
        panel("Its tree", make("ul", { className: "tree" }, branch(tree))),
        panel("What each variant reads", table(inputs)),
      ];
    }),

    text: (ask) => [
      quiet(`The reference: ${REFERENCE}`),
      ...editor("Your text", TEXTS, 4, (text) => {
        const { metrics, row, meanings } = ask("text", { plan: PLANS["A contrast"], reference: REFERENCE, text });
        return [make(
          "div", { className: "sides" },
          panel("The paper's metrics", table(metrics)),
          panel(`The fact checker: ${row.verdict}`, markedText(row, meanings)),
        )];
      }),
    ],

    order: (ask) => {
      const list = make("ul", { className: "clauses" });
      const result = make("div", { className: "result", ariaLive: "polite" });
      function show(order) {
        const { metrics, blocks } = ask("order", { order });
        const mover = (unit, by, arrow, word) => button(arrow, () => {
          const [moved, place] = [[...order], order.indexOf(unit)];
          if (!order[place + by]) return;
          [moved[place], moved[place + by]] = [order[place + by], unit];
          show(moved);
          list.querySelector(`[aria-label="Move clause ${unit} ${word}"]`).focus();
        }, { ariaLabel: `Move clause ${unit} ${word}` });
        list.replaceChildren(...blocks.flatMap((block) => block.map((unit) => make(
          "li", { className: unit === block[0] ? "opens" : "" },
          mover(unit, -1, "↑", "up"), mover(unit, 1, "↓", "down"), make("span", {}, `${unit}. ${CLAUSES[unit - 1]}`),
        ))));
        result.replaceChildren(table({ ...metrics, Blocks: blocks.length }));
      }
      show(Object.values(ORDERS)[0]);
      return [examples(ORDERS, show), make("div", { className: "sides" }, list, result)];
    },
  };

  for (const root of document.querySelectorAll(".playground")) {
    const status = make("p", { className: "quiet", role: "status" }, "This loads Python into your browser, about 14 MB. Nothing that you type leaves the page.");
    const start = button("Start the playground", async () => {
      start.disabled = true;
      status.textContent = "Loading Python…";
      try {
        root.replaceChildren(...KINDS[root.dataset.kind](await startPython()));
        root.querySelector("button").focus();
      } catch (error) {
        status.textContent = `Python could not be loaded. ${error.message}`;
        start.disabled = false;
      }
    });
    root.replaceChildren(start, status);
  }
});
