// Marks what book.css needs to know of a table: its numbers, its rows' names, and where it is cut.
document.addEventListener("DOMContentLoaded", () => {
  const NUMBER = /^([-+−]?\d[\d.,]*[%×]?(\s*[(±].*|\s(of|to|×)\s[-+−\d.]+)?|[–-])$/;
  const LONG_NAME = 24;
  for (const table of document.querySelectorAll(".cell_output table:not(.texts)")) {
    const body = [...table.tBodies].flatMap((part) => [...part.rows]);
    const head = [...(table.tHead?.rows ?? [])];
    // From the right, since a row's headings may span several rows.
    const column = (rows, n) => rows.map((row) => [...row.cells].at(-n)).filter(Boolean);
    for (let n = 1; n <= (body[0]?.querySelectorAll("td").length ?? 0); n++) {
      // A column of numbers may hold one remark, such as "not run".
      const texts = column(body, n).map((cell) => cell.textContent.trim()).filter(Boolean);
      const remarks = new Set(texts.filter((text) => !NUMBER.test(text)));
      if (remarks.size < 2 && texts.some((text) => NUMBER.test(text))) {
        for (const cell of column([...head, ...body], n)) {
          if (cell.colSpan === 1) cell.classList.add("number");
        }
      }
    }
  }
  // A table that is not a cell's output holds prose. On a phone, its cells stand under one another.
  for (const table of document.querySelectorAll("article table.table:not(.cell_output table)")) {
    table.classList.add("prose");
    const headings = [...table.rows[0].cells].map((cell) => cell.textContent.trim());
    if (headings.length < 3) continue;
    for (const cell of table.querySelectorAll("td + td")) {
      if (cell.textContent.trim()) cell.dataset.heading = headings[cell.cellIndex];
    }
  }
  for (const table of document.querySelectorAll("article table:not(.texts)")) {
    // Where rows have several headings, the last is the row's own. On a phone it takes in the others.
    const first = table.tBodies[0]?.rows[0];
    const values = first?.querySelectorAll("th ~ td").length;
    const groups = [];
    for (const row of table.rows) {
      const name = values ? row.cells[row.cells.length - values - 1] : row.cells[0];
      if (name?.colSpan === 1) name.classList.add("row-name");
      if (name?.textContent.length > LONG_NAME) name.classList.add("long");
      const levels = values ? first.cells.length - values - 1 : 0;
      const inBody = row.parentElement !== table.tHead;
      const outer = [...row.cells].slice(0, inBody ? Math.min(levels, name?.cellIndex) : levels);
      for (const cell of outer) cell.classList.add("row-group");
      if (levels && inBody) {
        groups.splice(levels - outer.length, outer.length, ...outer.map((cell) => cell.textContent));
        name.dataset.group = groups.join(", ");
      }
    }
    // Or a number that the edge cuts through would pass for a shorter one.
    const box = table.closest(".text_html, .pst-scrollable-table-container");
    if (!box) continue;
    const mark = () => box.classList.toggle("goes-on", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
    box.addEventListener("scroll", mark);
    new ResizeObserver(mark).observe(box);
  }
});
