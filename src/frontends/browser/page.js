// Shows the server's pictures and sends it the user's input. What the input means is for the server to say.

/** @typedef {{title?: string, captured?: boolean, wantsText?: boolean, copied?: string, saved?: string, fullScreen?: boolean}} News */

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const notice = /** @type {HTMLElement} */ (document.querySelector("#status"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
const TAKEN_OVER = 4000;
const LEFT = 1, MIDDLE = 2;

/** @type {News} */
const state = {};
/** @type {WebSocket} */
let socket;
let drawing = Promise.resolve();

/** @param {{kind: string} & Record<string, unknown>} message */
function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

// The picture's pixels to one of the page's.
const fineness = () => Math.min(devicePixelRatio, 4096 / Math.max(innerWidth, innerHeight));

function sendSize() {
  send({ kind: "size", x: Math.round(innerWidth * fineness()), y: Math.round(innerHeight * fineness()), dx: fineness() });
}

/** @param {ArrayBuffer} message @param {WebSocket} from */
async function show(message, from) {
  const [width, height, top] = new Uint16Array(message, 0, 3);
  const file = new Blob([new Uint8Array(message, 6)]);
  if (width === 0) {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: state.saved });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    return;
  }
  try {
    const image = await createImageBitmap(file);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.drawImage(image, 0, top);
    image.close();
  } finally {
    if (from === socket) send({ kind: "shown" });
  }
}

/** @param {News} news */
function follow(news) {
  Object.assign(state, news);
  document.title = state.title ?? "swoop";
  if (news.captured === false) document.exitPointerLock();
  if (news.captured && navigator.userActivation?.isActive) lockPointer();
  const copied = news.copied;
  if (copied) Promise.resolve().then(() => navigator.clipboard.writeText(copied)).catch(() => prompt("Copy this:", copied));
  if (news.fullScreen) (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen()).catch(console.warn);
}

// A browser allows this only soon after a click or a key. Otherwise the next click does it.
function lockPointer() {
  if (!document.pointerLockElement) Promise.resolve(canvas.requestPointerLock()).catch(console.warn);
}

function connect() {
  const own = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}${location.search}`);
  socket = own;
  own.binaryType = "arraybuffer";
  own.onopen = () => {
    notice.textContent = "";
    sendSize();
  };
  own.onmessage = ({ data }) => {
    if (typeof data === "string") follow(JSON.parse(data));
    else drawing = drawing.then(() => show(data, own)).catch(console.warn);
  };
  own.onclose = ({ code }) => {
    document.exitPointerLock();
    notice.textContent = code === TAKEN_OVER ? "Another page has taken over. Reload to take it back." : "swoop has gone. Trying again…";
    if (code !== TAKEN_OVER) setTimeout(connect, 1000);
  };
}

// Keys go by their place, as USB's usages. Each run of codes starts at the number before it.
/** @type {Map<string, number>} */
const usages = new Map();
/** @type {[number, string[]][]} */
const runs = [
  [4, [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `Key${letter}`)],
  [30, [..."1234567890"].map((digit) => `Digit${digit}`)],
  [40, "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash".split(" ")],
  [51, "Semicolon Quote Backquote Comma Period Slash".split(" ")],
  [58, Array.from({ length: 12 }, (_, i) => `F${i + 1}`)],
  [73, "Insert Home PageUp Delete End PageDown ArrowRight ArrowLeft ArrowDown ArrowUp".split(" ")],
  [89, [..."123456789"].map((digit) => `Numpad${digit}`)],
  [225, ["ShiftLeft"]],
  [229, ["ShiftRight"]],
];
for (const [first, codes] of runs) codes.forEach((code, i) => usages.set(code, first + i));
const LEFT_CTRL = 224, F1 = 58;
const topRow = [...runs[1][1], "Minus", "Equal"];

/** What each held key went down as. @type {Map<string, number>} */
const held = new Map();
let cursor = { x: 0, y: 0 };

// Ctrl with W closes the tab, so Shift with C flies down instead. Alt with the top row gives F1 to F12.
/** @param {KeyboardEvent} event @returns {number | undefined} */
function usageOf(event) {
  if (event.altKey) return topRow.includes(event.code) ? F1 + topRow.indexOf(event.code) : undefined;
  return event.code === "KeyC" && event.shiftKey && !state.wantsText ? LEFT_CTRL : usages.get(event.code);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey) return;
  const key = usageOf(event);
  if (key !== undefined) event.preventDefault();
  if (key !== undefined && (!event.repeat || state.wantsText)) {
    held.set(event.code, key);
send({ kind: "down", key, ...cursor, shift: event.shiftKey });
  }
  if (state.wantsText && [...event.key].length === 1) send({ kind: "text", text: event.key });
});
addEventListener("keyup", (event) => {
  if (held.has(event.code)) send({ kind: "up", key: held.get(event.code) });
  held.delete(event.code);
});

/** The fingers, or the mouse, that are down. @type {Map<number, {x: number, y: number}>} */
const pointers = new Map();
let button = 0;
let lastPress = { time: -Infinity, x: 0, y: 0 };

// The middle of what is down, and how far apart two fingers are.
function grip() {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

/** @param {MouseEvent} event */
const placeOf = (event) => ({ x: event.clientX * fineness(), y: event.clientY * fineness() });

canvas.addEventListener("pointerdown", (event) => {
  if (state.captured && event.pointerType === "mouse") return lockPointer();
  if (state.captured) send({ kind: "blur" });
  canvas.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, placeOf(event));
  const { x, y } = grip();
  // One finger orbits, and two pan and zoom.
  button = pointers.size > 1 ? MIDDLE : Math.min(event.button + 1, 3);
  const isSecond = button === LEFT && event.timeStamp - lastPress.time < 400 && Math.hypot(x - lastPress.x, y - lastPress.y) < 8 * fineness();
  lastPress = { time: isSecond ? -Infinity : event.timeStamp, x, y };
  send({ kind: isSecond ? "double" : "press", button, x, y, shift: event.shiftKey });
});
canvas.addEventListener("pointermove", (event) => {
  if (document.pointerLockElement) return send({ kind: "motion", dx: event.movementX, dy: event.movementY });
  cursor = placeOf(event);
  if (!pointers.has(event.pointerId)) return send({ kind: "hover", ...cursor });
  const before = grip();
  pointers.set(event.pointerId, placeOf(event));
  const { x, y, span } = grip();
  send({ kind: "motion", button, x, y, dx: x - before.x, dy: y - before.y, shift: event.shiftKey });
  if (span > 0 && before.span > 0) send({ kind: "wheel", x, y, dy: 6 * Math.log(span / before.span) });
});
for (const name of /** @type {const} */ (["pointerup", "pointercancel"]))
  canvas.addEventListener(name, (event) => {
    if (pointers.size > 0) send({ kind: "release", button, ...placeOf(event), shift: event.shiftKey });
    pointers.clear();
  });
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
  send({ kind: "wheel", ...placeOf(event), dy: -event.deltaY / perNotch, shift: event.shiftKey });
}, { passive: false });
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

addEventListener("blur", () => send({ kind: "blur" }));
document.addEventListener("pointerlockchange", () => {
  if (!document.pointerLockElement && state.captured) send({ kind: "blur" });
});
addEventListener("resize", sendSize);
connect();
