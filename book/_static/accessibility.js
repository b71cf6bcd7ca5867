document.addEventListener("DOMContentLoaded", () => {
  // A keyboard can then scroll whatever may be too wide.
  const wide = ".cell_output .text_html, .pst-scrollable-table-container, div.math, article pre";
  for (const element of document.querySelectorAll(wide)) element.tabIndex = 0;
  // docutils gives these a role that their list no longer allows.
  for (const entry of document.querySelectorAll("[role=doc-biblioentry]")) entry.role = "listitem";
});
