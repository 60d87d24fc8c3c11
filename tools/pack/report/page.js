// Names come from users' files, so they enter the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const byAddress = new Map(report.assets.map((asset) => [asset.address, asset]));
const MOST_ROWS = 50;
const LINE = 18; // the height of a label, in pixels
const SMALLEST_TILE = 120; // in square pixels

// What is shown. It is kept after the `#` of the page's address, so that a view can be passed on.
const view = { search: "", by: "folder", area: "packed", within: [] };

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function sizeText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let unit = 0;
  for (; bytes >= 1024 && unit < units.length - 1; ++unit) bytes /= 1024;
  return `${Number(bytes.toFixed(1))} ${units[unit]}`;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// Steps of the golden angle keep the largest types, which come first, far apart.
const hues = new Map(report.types.map((type, rank) => [type.name, (207 + rank * 137.5) % 360]));

function coloured(node, type) {
  node.style.setProperty("--hue", hues.get(type) ?? 0);
  return node;
}

const swatch = (type) => coloured(element("span", "swatch"), type);
const weightOf = (asset) => (asset.left_out || asset.same_as ? 0 : asset[view.area]);

// The treemap.

function pathOf(asset) {
  const path = asset.source.split("/");
  const hash = asset.address.indexOf("#");
  path.push(hash < 0 ? "" : asset.address.slice(hash));
  return view.by === "folder" ? path : [asset[view.by], ...path];
}

function treeOf(assets) {
  const root = { name: "All", path: [], weight: 0, children: new Map() };
  for (const asset of assets) {
    const weight = weightOf(asset);
    if (weight === 0) continue;
    let node = root;
    root.weight += weight;
    for (const name of pathOf(asset)) {
      if (!node.children.has(name)) {
        node.children.set(name, { name, path: [...node.path, name], weight: 0, children: new Map() });
      }
      node = node.children.get(name);
      node.weight += weight;
    }
    node.asset = asset;
  }
  return root;
}

// A branch with one child is drawn as that child, under both names.
function merged(node) {
  let name = node.name;
  while (node.children.size === 1) {
    [node] = node.children.values();
    name += node.asset ? node.name : `/${node.name}`;
  }
  return { ...node, name: name || "(default)" };
}

// Squarified: a row along the shorter side grows while that makes its worst tile more square.
function* tiles(nodes, { x, y, width, height }) {
  let left = nodes.reduce((sum, node) => sum + node.weight, 0);
  for (let first = 0; first < nodes.length && width >= 1 && height >= 1; ) {
    const side = Math.min(width, height);
    const depthOf = (weight) => (weight / left) * Math.max(width, height);
    const worst = (weight, last) => {
      const ratio = (node) => (side * node.weight) / weight / depthOf(weight);
      return Math.max(ratio(nodes[first]), 1 / ratio(nodes[last]));
    };
    let end = first + 1;
    let weight = nodes[first].weight;
    while (end < nodes.length && worst(weight + nodes[end].weight, end) <= worst(weight, end - 1)) {
      weight += nodes[end++].weight;
    }
    const depth = depthOf(weight);
    const upright = width >= height;
    let along = 0;
    for (const node of nodes.slice(first, end)) {
      const length = (side * node.weight) / weight;
      yield upright
        ? [node, { x, y: y + along, width: depth, height: length }]
        : [node, { x: x + along, y, width: length, height: depth }];
      along += length;
    }
    if (upright) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
    left -= weight;
    first = end;
  }
}

function largestAsset(node) {
  while (!node.asset) {
    node = [...node.children.values()].reduce((a, b) => (b.weight > a.weight ? b : a));
  }
  return node.asset;
}

function tile(node, box, isOpen) {
  const label = `${node.name}${isOpen ? "  " : "\n"}${sizeText(node.weight)}`;
  const made = box.width >= 36 && box.height >= LINE
    ? element("div", "", box.height < 2 * LINE ? node.name : label)
    : element("div", "bare");
  made.classList.add(isOpen ? "branch" : "leaf");
  if (!isOpen) coloured(made, largestAsset(node).type);
  Object.assign(made.style, {
    left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px`,
  });
  made.onmouseenter = () => {
    byId("detail").textContent = node.asset
      ? describe(node.asset)
      : `${[...node.path, ...(node.isHeap ? [node.name] : [])].join("/")}: ${sizeText(node.weight)}`;
  };
  if (!node.asset) made.onclick = () => show({ within: node.path });
  return made;
}

// The largest first, and those too small to point at as one.
function childrenToDraw(parent, box) {
  const least = (parent.weight * SMALLEST_TILE) / (box.width * box.height);
  const all = [...parent.children.values()];
  const small = all.filter((child) => child.weight < least);
  const drawn = all.filter((child) => small.length < 2 || child.weight >= least).map(merged);
  if (small.length >= 2) {
    const name = `${small.length.toLocaleString("en")} small ones`;
    const weight = small.reduce((sum, child) => sum + child.weight, 0);
    drawn.push({ name, path: parent.path, weight, children: small, isHeap: true });
  }
  return drawn.sort((a, b) => b.weight - a.weight);
}

// A branch too small to open is one tile. So the tiles follow the map's area, not the number of
// assets.
function drawChildren(parent, box, into) {
  for (const [node, place] of tiles(childrenToDraw(parent, box), box)) {
    const isOpen = !node.asset && !node.isHeap && place.width >= 48 && place.height >= 2.5 * LINE;
    into.append(tile(node, place, isOpen));
    if (!isOpen) continue;
    const { x, y, width, height } = place;
    drawChildren(node, { x: x + 3, y: y + LINE, width: width - 6, height: height - LINE - 3 }, into);
  }
}

function drawMap(assets) {
  const trail = [treeOf(assets)];
  for (const name of view.within) {
    const next = trail.at(-1).children.get(name);
    if (!next || next.asset) break;
    trail.push(next);
  }
  byId("trail").replaceChildren(...trail.map((node) => {
    const button = element("button", "", node.name);
    button.onclick = () => show({ within: node.path });
    return button;
  }));
  const map = byId("map");
  const drawn = document.createDocumentFragment();
  drawChildren(trail.at(-1), { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight }, drawn);
  map.replaceChildren(drawn);
  return trail.at(-1).path;
}

// The tables.

function describe(asset) {
  const facts = `${asset.address}: ${asset.type} from ${asset.source}, in the group ${asset.group}`;
  if (asset.left_out) return `${facts}\nLeft out: ${asset.left_out}`;
  const chain = [];
  for (let next = asset; next.needed_by; next = byAddress.get(next.needed_by)) {
    chain.push(next.needed_by);
  }
  if (chain.length > 8) chain.splice(4, chain.length - 7, `${chain.length - 7} more`);
  const sizes = asset.same_as
    ? `${sizeText(asset.size)}, stored once with ${asset.same_as}`
    : `${sizeText(asset.packed)} packed, ${sizeText(asset.size)} uncompressed`;
  return `${facts}\n${sizes}${chain.length ? `. Ships for ${chain.join(" \u2190 ")}` : ""}`;
}

function table(id, title, heads, items, cellsOf) {
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = items.slice(0, MOST_ROWS).map((item) => row("td", cellsOf(item)));
  const more = items.length - rows.length;
  byId(id).replaceChildren(
    element("h2", "", title),
    rows.length ? element("table", "", row("th", heads), ...rows) : element("p", "", "None."),
    more ? element("p", "", `And ${more.toLocaleString("en")} more. Search to see them.`) : "",
  );
  return rows;
}

function budgetText(sum) {
  if (sum.budget === undefined) return "";
  const share = sum.budget > 0 ? `${Math.round((100 * sum.packed) / sum.budget)}%` : "all";
  return element("span", sum.packed > sum.budget ? "over" : "", `${share} of ${sizeText(sum.budget)}`);
}

function drawSums() {
  const sizes = (sum) => [sum.assets.toLocaleString("en"), sizeText(sum.size), sizeText(sum.packed)];
  const heads = ["Assets", "Uncompressed", "Packed"];
  table("groups", "Groups", ["Name", ...heads, "Budget"], report.groups,
        (sum) => [sum.name, ...sizes(sum), budgetText(sum)]);
  table("types", "Types", ["Type", ...heads], report.types,
        (sum) => [element("span", "", swatch(sum.name), sum.name), ...sizes(sum)]);
  table("left-out", "Left out", ["Because", ...heads.slice(0, 2)], report.left_out,
        (sum) => [sum.name, ...sizes(sum).slice(0, 2)]);

  const { total } = report;
  document.title = `Sizes of ${total.name}`;
  byId("title").textContent = document.title;
  byId("summary").append(
    `${counted(total.assets, "asset")}: ${sizeText(total.packed)} packed, ${sizeText(total.size)} uncompressed. `,
    ...(total.budget === undefined ? [] : ["Budget: ", budgetText(total), ". "]),
    report.catalog_size ? `The catalog adds ${sizeText(report.catalog_size)}. ` : "",
    report.not_yet_packed ? `${counted(report.not_yet_packed, "asset")} not packed yet, and counted uncompressed.` : "",
  );
}

function draw() {
  const words = view.search.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (...texts) => {
    const text = words.length ? texts.join("\n").toLowerCase() : "";
    return words.every((word) => text.includes(word));
  };
  const found = report.assets.filter((a) => matches(a.address, a.source, a.type, a.group));
  const within = drawMap(found);
  const isWithin = (path) => within.every((name, depth) => path[depth] === name);
  const listed = found
    .filter((asset) => within.length === 0 || isWithin(pathOf(asset)))
    .sort((a, b) => weightOf(b) - weightOf(a));
  const packedText = (a) => (a.left_out ? "left out" : a.same_as ? "shared" : sizeText(a.packed));
  const shipped = listed.filter((asset) => !asset.left_out).length;
  const title = counted(shipped, "asset") + (shipped < listed.length ? `, and ${listed.length - shipped} left out` : "");
  table("assets", title, ["Address", "Type", "Group", "Uncompressed", "Packed"], listed,
        (a) => [element("span", "", swatch(a.type), a.address), a.type, a.group, sizeText(a.size), packedText(a)])
    .forEach((row, index) => { row.title = describe(listed[index]); });
  table("duplicates", "Duplicates, each stored once", ["Addresses", "Size"],
        report.duplicates.filter((duplicate) => matches(duplicate.addresses.join("\n"))),
        ({ addresses, size }) => [
          addresses.slice(0, 8).join("\n") + (addresses.length > 8 ? `\nand ${addresses.length - 8} more` : ""),
          sizeText(size),
        ]);
  table("unreferenced", "Unreferenced", ["Source", "Ships", "Size"],
        report.unreferenced.filter(({ source }) => matches(source)),
        ({ source, ships, size }) => [source, ships ? "yes" : "no", sizeText(size)]);
  byId("detail").textContent = "Point at a tile to see why it ships. Click a folder to look inside.";
}

function show(change) {
  Object.assign(view, change);
  const { within, ...choices } = view;
  const query = new URLSearchParams([...Object.entries(choices), ...within.map((name) => ["within", name])]);
  history.replaceState(null, "", `#${query}`);
  draw();
}

const asked = new URLSearchParams(location.hash.slice(1));
view.within = asked.getAll("within");
for (const key of ["search", "by", "area"]) {
  const control = byId(key);
  control.value = asked.get(key) ?? view[key];
  control.value = view[key] = control.value || view[key]; // a list refuses what it does not offer
  control.oninput = () => show({ [key]: control.value, ...(key === "by" && { within: [] }) });
}
byId("controls").onsubmit = (event) => event.preventDefault();
drawSums();
let drawnFor = "";
function drawToFit() {
  const size = `${byId("map").clientWidth} ${byId("map").clientHeight}`;
  if (size !== drawnFor) draw();
  drawnFor = size;
}
new ResizeObserver(drawToFit).observe(byId("map"));
drawToFit();
