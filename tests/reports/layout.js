// Checks that hold for any page. They know what text, a name (<bdi>) and a table are, and no more.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isSeen = (element) => element.checkVisibility() && !element.closest(".spoken");
const where = (element) => element.closest("[id]")?.id ?? "page";

function useWideFonts() {
  document.body.style.fontFamily = '"DejaVu Sans", Verdana';
  document.body.style.setProperty("--serif", '"DejaVu Serif", Verdana');
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = `bold 100px ${document.body.style.fontFamily}`;
  if (pen.measureText("n").width < 70) throw new Error("Install DejaVu Sans or Verdana");
}

function* words() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (!node.data.trim() || !isSeen(node.parentElement)) continue;
    // Lines may break after a dash or a slash, and between any two Japanese letters.
    for (const { 0: text, index } of node.data.matchAll(/[^\s\-–/|\u3000-\u9fff]+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      yield { text, element: node.parentElement, boxes: [...range.getClientRects()].filter((box) => box.width) };
    }
  }
}

// A box is taller than its letters, so those of two lines may overlap a little.
const overlap = (a, b) =>
  Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.4 * Math.min(a.height, b.height);

function textFaults() {
  const faults = [], placed = [], { clientWidth, scrollWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push("the page scrolls sideways");
  for (const { text, element, boxes } of words()) {
    const what = `${where(element)}: "${text}"`;
    if (boxes.some((box) => box.left < 0 || box.right > clientWidth)) faults.push(`${what} is off screen`);
    const isBroken = boxes.some((box) => box.top > boxes[0].top + box.height / 2);
    if (isBroken && /^[\p{L}\p{N}.,%]+$/u.test(text)) faults.push(`${what} is broken`);
    if (!element.closest("svg")) placed.push(...boxes.map((box) => ({ box, what })));
  }
  placed.sort((a, b) => a.box.top - b.box.top);
  placed.forEach(({ box, what }, order) => {
    for (let next = order + 1; placed[next]?.box.top < box.bottom; next++)
      if (overlap(box, placed[next].box)) faults.push(`${what} overlaps ${placed[next].what}`);
  });
  return faults;
}

function tableFaults() {
  const faults = [];
  for (const table of all("table").filter(isSeen)) {
    const what = `${where(table)}: the table "${table.ariaLabel}"`;
    if (table.offsetWidth > table.parentElement.offsetWidth + 1) faults.push(`${what} is too wide`);
    const rows = [...table.tBodies[0].rows];
    if (rows.length < 8) continue;
    rows.at(-4).scrollIntoView();
    const heading = all("th", table.tHead).find(isSeen), box = heading.getBoundingClientRect();
    if (!table.tHead.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)))
      faults.push(`${what} loses its headings`);
  }
  scrollTo(0, 0);
  return faults;
}

// Tiny marks in the text, by which a PDF shows the sheet that each thing fell on.
function markForPrint() {
  const mark = (element, text, side = "prepend") => {
    const span = document.createElement("span");
    span.style = "font: 1px/0 monospace; letter-spacing: 0; text-transform: none; white-space: nowrap";
    span.textContent = `[${text}]`;
    element[side](span);
  };
  all("table").forEach((table, order) => {
    const id = `${where(table)}.${order}`;
    mark(all("th :is(span, abbr)", table.tHead)[0], `head:${id}`);
    [...table.tBodies[0].rows].forEach((row, place) => {
      mark(row.cells[0], `row:${id}`);
      mark(row.cells[0], `start:${id}.${place}`);
      mark(row.lastElementChild, `end:${id}.${place}`, "append");
    });
  });
  // A heading keeps with the first row, item or chart under it.
  const flow = all("main :is(h2, h3, tbody tr > :first-child, :not(.key) > li, figcaption, dt)").filter(isSeen);
  flow.forEach((element, order) => {
    const next = flow[order + 1];
    if (!element.matches("h2, h3") || !element.closest("section")?.contains(next ?? null)) return;
    mark(element, `start:${where(element)}.title${order}`);
    mark(next, `end:${where(element)}.title${order}`);
  });
}
