// Draws each chart with the Vega bundle that the build puts beside this file.
document.addEventListener("DOMContentLoaded", () => {
  for (const element of document.querySelectorAll(".chart[data-spec]")) {
    const actions = { export: true, source: false, compiled: false, editor: false };
    vegaEmbed(element, JSON.parse(element.dataset.spec), { renderer: "svg", actions });
  }
});
