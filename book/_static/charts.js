// Draws each chart with the Vega bundle that the build puts beside this file. A chart is laid out
// again for the width that it has, and never scaled, so that its text stays readable.
document.addEventListener("DOMContentLoaded", () => {
  const NARROW = 520;
  const [LEAST_PANEL, WIDEST_PANEL] = [150, 600];
  const actions = { export: true, source: false, compiled: false, editor: false };

  const wrapped = (lines, characters) => [lines].flat().flatMap(
    (line) => line.match(new RegExp(`\\S.{0,${characters}}(?=\\s|$)|\\S+`, "g")) ?? [],
  );

  function laidOut(spec, room) {
    if (spec.title) {
      const title = (spec.title = spec.title.text ? spec.title : { text: spec.title });
      title.text = wrapped(title.text, Math.floor(room / 8.6));
      if (title.subtitle) title.subtitle = wrapped(title.subtitle, Math.floor(room / 6.4));
      title.frame = "bounds";
    }
    if (room < NARROW) {
      spec.config.legend = { ...spec.config.legend, direction: "vertical" };
      if (spec.facet) Object.assign(spec, { facet: spec.facet.column ?? spec.facet.row ?? spec.facet, columns: 1 });
      // A table of cells turns its columns' names, so that it fits beside its rows' names.
      if (spec.usermeta?.narrowStep) {
        spec.width = spec.height = { step: spec.usermeta.narrowStep };
        for (const { encoding } of spec.layer) {
          encoding.x.axis = { orient: "top", labelAngle: -90 };
          encoding.y.axis = {
            labelExpr: "split(replace(datum.label, regexp('^(?=.{26})(.{1,22}) '), '$1|'), '|')",
            labelLineHeight: 11,
            labelOffset: { expr: "length(datum.value) >= 26 ? -5 : 0" }, // Centres a name of two lines.
          };
        }
      }
    }
    return spec;
  }

  async function draw(element) {
    const room = (element.drawnFor = element.parentElement.clientWidth);
    const spec = laidOut(JSON.parse(element.dataset.spec), room);
    const embed = async () => {
      element.embedded?.finalize();
      element.embedded = await vegaEmbed(element, spec, { renderer: "svg", actions });
      element.querySelector("summary").ariaLabel = "Save this chart";
    };
    await embed();
    const panel = spec.spec ?? spec;
    const width = panel.width ?? spec.config.view.continuousWidth;
    const spare = room - 4 - element.querySelector("svg.marks").width.baseVal.value;
    if (typeof width === "number" && !spec.usermeta?.fixed) {
      const sideBySide = spec.facet && !spec.facet.row && spec.columns !== 1;
      const columns = sideBySide ? element.querySelectorAll(".role-scope.cell > g").length : 1;
      panel.width = Math.max(LEAST_PANEL, Math.min(WIDEST_PANEL, width + spare / columns));
      await embed();
    }
    for (const layer of element.querySelectorAll(".role-mark:empty")) layer.ariaHidden = "true";
    element.dataset.drawn = "";
  }

  // A folded chart has no width until it is opened.
  const watcher = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      const element = target.querySelector(".chart");
      if (target.clientWidth && target.clientWidth !== element.drawnFor) {
        element.drawing = (element.drawing ?? Promise.resolve()).then(() => draw(element));
      }
    }
  });
  for (const element of document.querySelectorAll(".chart[data-spec]")) {
    watcher.observe(element.parentElement);
  }
});
