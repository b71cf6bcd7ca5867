// What the explorer, the playgrounds and the search share.
const bookElements = (() => {
  // Strings become text nodes, so that no output, and nothing that a reader types, is read as HTML.
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children.flat().filter(Boolean));
    return element;
  };
  const quiet = (...children) => make("p", { className: "quiet" }, ...children);

  // Data comes as scripts, since a page that is opened from disk may load nothing else.
  const loadData = (src) => new Promise((resolve, reject) => {
    const script = make("script", { src });
    const fail = () => reject(new Error(`Could not load ${src}.`));
    script.onload = () => (script.remove(), script.value ? resolve(script.value) : fail());
    script.onerror = fail;
    document.head.append(script);
  });

  function markedText({ text, faults, verdict }, meanings) {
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
      "li", {}, make("b", {}, meanings[fault.kind]), " ", fault.detail && make("code", {}, fault.detail),
    ));
    const none = verdict ? "No fault found." : "Nothing flagged. Its truth was not checked.";
    const remark = {
      unjudged: "Unjudged: these faults may only be wording that the checker cannot read.",
      clean: faults.length && "The fact checker finds no fault in this text.",
    }[verdict];
    return [
      make("p", {}, text ? pieces : "(empty)"),
      faults.length ? make("ol", { className: "quiet" }, explained) : quiet(none),
      remark && quiet(remark),
    ];
  }

  return { make, quiet, loadData, markedText };
})();
