// Sets columns of numbers flush right, marks the cell that names each row, and says where a table is cut.
document.addEventListener("DOMContentLoaded", () => {
  const NUMBER = /^([-+−]?\d[\d.,]*[%×]?(\s*[(±].*|\s(of|to)\s[-+−\d.]+)?|[–-]?|not\srun|needs \d seeds)$/;
  for (const table of document.querySelectorAll(".cell_output table:not(.texts)")) {
    const body = [...table.tBodies].flatMap((part) => [...part.rows]);
    const head = [...(table.tHead?.rows ?? [])];
    // From the right, since a row's headings may span several rows.
    const column = (rows, n) => rows.map((row) => [...row.cells].at(-n)).filter(Boolean);
    for (let n = 1; n <= (body[0]?.querySelectorAll("td").length ?? 0); n++) {
      if (column(body, n).every((cell) => NUMBER.test(cell.textContent.trim()))) {
        for (const cell of column([...head, ...body], n)) {
          if (cell.colSpan === 1) cell.classList.add("number");
        }
      }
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
