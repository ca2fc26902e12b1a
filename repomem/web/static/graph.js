// Draws the graph, and pans and zooms it. Nodes are links, so they work by keyboard too.
import { bounds, layOut } from "./layout.js"

const LABEL = { size: 12, characters: 26, lines: 3, width: 175, height: 16 }

const svg = document.querySelector("#graph")
const { nodes, edges } = JSON.parse(svg.dataset.graph)
const points = layOut(nodes.length, edges, svg.clientWidth / svg.clientHeight)
const view = { x: 0, y: 0, scale: 1 }
const find = document.querySelector("#find")

function add(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS(svg.namespaceURI, name)
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value)
  element.textContent = text
  return parent.appendChild(element)
}

// Titles in a chain often differ only in their last words, so a long one loses its middle.
function wrap(title) {
  const line = new RegExp(`\\S.{0,${LABEL.characters - 1}}(?=\\s|$)|\\S{${LABEL.characters}}`, "gu")
  const lines = title.match(line) ?? [""]
  if (lines.length <= LABEL.lines) return lines
  return [...lines.slice(0, LABEL.lines - 1), `…${title.slice(1 - LABEL.characters).replace(/^\S* /, " ")}`]
}

const titles = Map.groupBy(nodes, ([, title]) => title)
const arrow = { id: "arrow", viewBox: "0 0 10 10", refX: 26, refY: 5, orient: "auto" }
const size = { markerWidth: 11, markerHeight: 11, markerUnits: "userSpaceOnUse" }
add(add(svg, "marker", { ...arrow, ...size }), "path", { d: "M0 0L10 5L0 10z" })
const scene = add(svg, "g")
for (const [from, to, kind] of edges) {
  const ends = { x1: points[from].x, y1: points[from].y, x2: points[to].x, y2: points[to].y }
  add(scene, "line", { ...ends, class: kind, "marker-end": "url(#arrow)" })
}
nodes.forEach(([id, title, type, status], index) => {
  const point = Object.assign(points[index], { id, title })
  const radius = 10 + Math.min(7, point.neighbours.length)
  point.lines = wrap(titles.get(title).length > 1 ? id.replaceAll("-", " ") : title)
  point.link = add(scene, "a", { href: `/entry/${encodeURIComponent(id)}`, class: `${type} ${status}` })
  add(point.link, "title", {}, `${title} (${type}, ${status})`)
  add(point.link, "circle", { cx: point.x, cy: point.y, r: radius })
  const label = add(point.link, "text", { y: point.y + radius })
  for (const line of point.lines) add(label, "tspan", { x: point.x, dy: "1.2em" }, `${line} `)
  point.link.addEventListener("focus", () => point.link.matches(":focus-visible") && fit([point]))
})
const byDegree = points.toSorted((a, b) => b.neighbours.length - a.neighbours.length)

function draw() {
  scene.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`)
  scene.setAttribute("font-size", LABEL.size / view.scale)
  // What was found gets its label first, then the best-connected nodes. No label covers another.
  const placed = []
  const [width, height] = [svg.clientWidth, svg.clientHeight]
  for (const point of byDegree.toSorted((a, b) => b.isFound - a.isFound)) {
    const [x, top] = [point.x * view.scale + view.x, point.y * view.scale + view.y]
    const bottom = top + LABEL.height * (point.lines.length + 0.6)
    const isClear = (other) => Math.abs(other.x - x) > LABEL.width || other.top > bottom || other.bottom < top
    const isShown = x > 0 && top > 0 && x < width && top < height && placed.length < 80 && placed.every(isClear)
    if (isShown) placed.push({ x, top, bottom })
    point.link.classList.toggle("labelled", isShown)
  }
  clearTimeout(saving)
  saving = setTimeout(save, 150)
}

// Browsers keep this with the page through Back and reload, but limit how often it may be written.
let saving
function save() {
  history.replaceState({ view, find: find.value }, "")
}

function fit(chosen) {
  const box = bounds(chosen, 120, 60)
  view.scale = Math.min(1.2, svg.clientWidth / box.width, svg.clientHeight / box.height)
  view.x = svg.clientWidth / 2 - (box.left + box.width / 2) * view.scale
  view.y = svg.clientHeight / 2 - (box.top + box.height / 2) * view.scale
  draw()
}

function zoom(factor, x = svg.clientWidth / 2, y = svg.clientHeight / 2) {
  const change = Math.min(4, Math.max(0.01, view.scale * factor)) / view.scale
  Object.assign(view, { x: x + (view.x - x) * change, y: y + (view.y - y) * change })
  view.scale *= change
  draw()
}

function pan(dx, dy) {
  Object.assign(view, { x: view.x + dx, y: view.y + dy })
  draw()
}

function highlight() {
  const text = find.value.trim().toLowerCase()
  for (const point of points) {
    point.isFound = text ? `${point.title}\n${point.id}`.toLowerCase().includes(text) : point.id === svg.dataset.focus
    point.link.classList.toggle("found", point.isFound)
  }
  const found = points.filter((point) => point.isFound)
  svg.classList.toggle("finding", Boolean(text))
  document.querySelector("#count").textContent = text && `${found.length} of ${points.length} found`
  return found.length ? found.flatMap((point) => [point, ...point.neighbours]) : points
}

let dragged = 0
svg.addEventListener("pointerdown", () => (dragged = 0))
svg.addEventListener("dragstart", (event) => event.preventDefault())
svg.addEventListener("click", (event) => event.detail && dragged > 4 && event.preventDefault())
svg.addEventListener("pointermove", (event) => {
  if (!event.buttons) return
  dragged += Math.hypot(event.movementX, event.movementY)
  pan(event.movementX, event.movementY)
})
svg.addEventListener("wheel", (event) => {
  event.preventDefault()
  const frame = svg.getBoundingClientRect()
  zoom(Math.exp(-event.deltaY / 400), event.clientX - frame.left, event.clientY - frame.top)
})
svg.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key]
  const factor = { "+": 1.4, "=": 1.4, "-": 0.7 }[event.key]
  if (step) pan(...step)
  if (factor) zoom(factor)
})
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom(Number(button.dataset.zoom)))
}
document.querySelector("#fit").addEventListener("click", () => fit(points))
find.addEventListener("input", () => fit(highlight()))
document.addEventListener("click", save)
window.addEventListener("beforeunload", save)

const kept = history.state
find.value = kept?.find ?? ""
const chosen = highlight()
Object.assign(view, kept?.view)
if (kept) draw()
else fit(chosen)
