// Adds sorting and a filter by name. Without this, tables read as they are.
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(undefined, { numeric: true });
  const reset = make("button", { className: "reset", textContent: "Back to the first order", hidden: true });
  table.before(reset);

  const show = (rows, heading, direction) => {
    body.append(...rows);
    reset.hidden = rows.every((row, place) => row === original[place]);
    table.classList.toggle("resorted", !reset.hidden);
    for (const other of headings) other.removeAttribute("aria-sort");
    heading?.setAttribute("aria-sort", direction);
  };

  const sortBy = (heading, column) => {
    const was = heading.getAttribute("aria-sort");
    const ascending = was ? was === "descending" : heading.dataset.sort !== "high";
    const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent.trim();
    const number = (text) => parseFloat(text.replace("−", "-"));
    const compare = heading.dataset.sort === "text" ? collator.compare : (a, b) => number(a) - number(b);
    // Blank cells go last either way, and ties keep the page's own order.
    const rows = [...original].sort((a, b) =>
      (value(a) === "") - (value(b) === "") || compare(value(a), value(b)) * (ascending ? 1 : -1));
    show(rows, heading, ascending ? "ascending" : "descending");
  };

  reset.addEventListener("click", () => {
    table.querySelector("[aria-sort] button").focus({ preventScroll: true });
    show(original);
  });
  headings.forEach((heading, column) => {
    if (!heading.dataset.sort) return;
    const label = heading.firstElementChild;
    const button = make("button");
    label.replaceWith(button);
    button.append(label);
    heading.addEventListener("click", () => sortBy(heading, column));
  });
}

// Unicode does not take these letters apart into a plain one and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’.]/gu, "")
  .replace(/./g, (letter) => PLAIN[letter] ?? letter).replaceAll("-", " ");

// One filter serves all the tables of a section, those that are folded away too.
for (const section of document.querySelectorAll("section")) {
  const first = section.querySelector(".findable");
  if (!first) continue;
  const boxes = [...section.querySelectorAll(".findable")];
  const names = new Map(boxes.flatMap((box) => [...box.querySelectorAll("tbody tr")])
    .map((row) => [row, plain([...row.querySelectorAll(".name bdi:not(small *)")].map((each) => each.textContent).join(" "))]));
  const input = make("input", { type: "search", placeholder: "Find a name", ariaLabel: "Find a name", autocomplete: "off", spellcheck: false });
  const status = make("span", { role: "status" });
  const finder = make("p", { className: "finder" });
  finder.append(input, status);
  first.before(finder);

  input.addEventListener("input", () => {
    const typed = input.value.trim();
    const words = plain(typed).split(/\s+/);
    for (const [row, name] of names) row.hidden = !words.every((word) => name.includes(word));
    for (const box of boxes) {
      const fold = box.closest("details");
      (fold ?? box).hidden = !box.querySelector("tbody tr:not([hidden])");
      if (fold) fold.open = typed !== "";
    }
    const found = [...names.keys()].filter((row) => !row.hidden).length;
    section.classList.toggle("filtered", typed !== "");
    status.textContent = !typed ? "" : found ? `${found} of ${names.size} match${found > 1 ? "" : "es"} “${typed}”.` : `No name here matches “${typed}”.`;
  });
}
