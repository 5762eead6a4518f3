// Turns each heading of a sortable table into a button. Without this, tables read as they are.
for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });

  const sortBy = (heading, column) => {
    const was = heading.getAttribute("aria-sort");
    const ascending = was ? was === "descending" : heading.dataset.sort !== "high";
    const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent.trim();
    const compare = heading.dataset.sort === "text" ? collator.compare : (a, b) => a - b;
    // Blank cells go last either way, and ties keep the page's own order.
    const rows = [...original].sort((a, b) =>
      (value(a) === "") - (value(b) === "") || compare(value(a), value(b)) * (ascending ? 1 : -1));
    body.append(...rows);
    table.classList.toggle("resorted", rows.some((row, place) => row !== original[place]));
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  };

  headings.forEach((heading, column) => {
    if (!heading.dataset.sort) return;
    const label = heading.firstElementChild;
    const button = document.createElement("button");
    button.type = "button";
    label.replaceWith(button);
    button.append(label);
    heading.addEventListener("click", () => sortBy(heading, column));
  });
}
