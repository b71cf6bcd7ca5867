// Sets columns of numbers flush right.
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
});
