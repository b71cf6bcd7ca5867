// How the explorer draws Part II's answers. Units are numbered by their true position.
function drawnAnswers(answers, source) {
  const { make, quiet } = bookElements;
  const [PITCH, BOX, STOREY, FOLDED_FROM] = [26, 20, 7, 8];
  const svg = (tag, attributes, ...children) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children.flat());
    return element;
  };
  const isMisplaced = (order, place) => order[place] !== (order[place - 1] ?? 0) + 1;
  const hasWrongHead = (heads, unit) => Boolean(source?.heads && heads && heads[unit - 1] !== source.heads[unit - 1]);
  const headName = (head) => (head ? `under ${head}` : "the root");

  // By unit, the height of its arc: one above every shorter arc that it overlaps, so none coincide.
  function storeysOf(order, heads) {
    const spans = order.filter((unit) => heads[unit - 1]).map(
      (unit) => [unit, ...[unit, heads[unit - 1]].map((end) => order.indexOf(end)).sort((a, b) => a - b)],
    );
    const [storeys, tallest] = [new Map(), order.map(() => 0)]; // Over the gap after each place.
    for (const [unit, left, right] of spans.sort((a, b) => a[2] - a[1] - (b[2] - b[1]))) {
      storeys.set(unit, 1 + Math.max(...tallest.slice(left, right)));
      tallest.fill(storeys.get(unit), left, right);
    }
    return storeys;
  }

  function strip(name, { order, heads }) {
    const x = (unit) => (order.indexOf(unit) + 0.5) * PITCH;
    const storeys = storeysOf(order, heads ?? []);
    const top = heads ? 12 + STOREY * Math.max(0, ...storeys.values()) : 2;
    const arcs = (heads ? order : []).map((unit) => {
      const [head, to] = [heads[unit - 1], x(unit)];
      // It leaves its head a little to one side, so as not to hide the arrow that arrives there.
      const from = head ? `M${x(head) + 6 * Math.sign(to - x(head))} ${top} V${top - 3 - STOREY * storeys.get(unit)} H${to}` : `M${to} 0`;
      const d = `${from} V${top} m-3 -5 l3 5 l3 -5`;
      return svg("path", { d, class: hasWrongHead(heads, unit) ? "wrong" : "" }, svg("title", {}, `${unit} is ${headName(head)}`));
    });
    const boxes = order.map((unit, place) => svg(
      "g", {}, svg("title", {}, source?.units[unit - 1] ?? `Unit ${unit}`),
      svg("rect", { x: x(unit) - 11, y: top, width: 22, height: BOX, rx: 3, class: isMisplaced(order, place) ? "wrong" : "" }),
      svg("text", { x: x(unit), y: top + 14 }, `${unit}`),
      heads ? svg("text", { x: x(unit), y: top + BOX + 12, class: "head" }, `${heads[unit - 1] || "–"}`) : [],
    ));
    const size = { width: order.length * PITCH, height: top + BOX + (heads ? 16 : 4) };
    const picture = svg("svg", { ...size, role: "img", "aria-label": `${name}: ${order.join(", ")}` }, arcs, boxes);
    return make("div", { className: "strip", tabIndex: 0 }, picture);
  }

  const asText = ({ order, heads }) => make("p", {}, order.flatMap((unit, place) => [
    make(isMisplaced(order, place) ? "mark" : "b", {}, `[${unit}]`), ` ${source.units[unit - 1]} `,
    hasWrongHead(heads, unit) && make(
      "span", { className: "quiet" }, `(${headName(heads[unit - 1])}; should be ${headName(source.heads[unit - 1])}) `,
    ),
  ]));

  const size = answers.A.order.length;
  const all = Object.entries({ True: { order: Array.from({ length: size }, (_, n) => n + 1), heads: source?.heads }, ...answers });
  const scores = (row) => (row.tau === undefined ? "" : (
    ` Blocked τ ${row.blocked_tau}, τ ${row.tau}${row.uas === null ? "" : `, right heads ${row.uas}%`}`
  ));
  return [
    ...all.flatMap(([name, row]) => [quiet(make("b", {}, name), scores(row)), strip(name, row)]),
    source && make(
      "details", { open: size < FOLDED_FROM }, make("summary", {}, "Read the three orders"),
      all.flatMap(([name, row]) => [make("h3", {}, name), asText(row)]),
    ),
  ];
}
