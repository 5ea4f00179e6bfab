// Drives the page in headless Chromium. Usage: node page_test.mjs SWOOP CHROMIUM, where playwright-core can be found.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";

const { chromium } = createRequire(`${process.cwd()}/`)("playwright-core");
const folder = mkdtempSync(`${tmpdir()}/swoop-page-`);
const name = "<img src=x>.obj";
writeFileSync(`${folder}/${name}`, "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
const flags = ["--no-config", "--serve", "--shading=unlit", "--color=0,1,0", "--camera-position=0,0,50", "--camera-focal-point=0,0,0"];
const swoop = spawn(process.argv[2], [name, ...flags], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
const lines = createInterface({ input: swoop.stdout })[Symbol.asyncIterator]();
const nextLine = async () => (await lines.next()).value;
process.on("exit", () => swoop.kill());
setTimeout(() => assert.fail("it hangs"), 240000).unref();
const browser = await chromium.launch({ executablePath: process.argv[3] });

try {
  const address = (await nextLine()).replace("/?", "/some/prefix/?");
  assert.match(await nextLine(), /^ssh -N -L /);
  const context = await browser.newContext({ viewport: { width: 400, height: 300 }, deviceScaleFactor: 2, hasTouch: true });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const page = await context.newPage();
  const showsGreen = (width) => page.waitForFunction((width) => {
    const canvas = document.querySelector("canvas");
    return canvas.width === width && `${canvas.getContext("2d").getImageData(width / 2, canvas.height / 2, 1, 1).data}` === "0,255,0,255";
  }, width);
  const eye = async () => {
    await page.keyboard.press("c");
    let match;
    while (!(match = /--camera-position=(\S+)/.exec(await nextLine())));
    return match[1].split(",").map(Number);
  };

  await page.goto(address);
  await showsGreen(800); // exactly, so without loss
  assert.ok((await page.title()).includes(name));
  assert.equal(await page.locator("img").count(), 0);
  await page.setViewportSize({ width: 500, height: 300 });
  await showsGreen(1000);

  assert.deepEqual(await eye(), [0, 0, 50]);
  while (!(await page.evaluate(() => navigator.clipboard.readText())).includes("--camera-position=0,0,50"));
  await page.mouse.move(250, 150);
  await page.keyboard.press("m");
  await page.keyboard.press("Alt+Digit4");
  assert.match(await nextLine(), /^point 1\t0\.0\d*, -?0\.0/);
  await page.keyboard.press("Escape");
await page.mouse.down();
  await page.mouse.move(290, 150, { steps: 4 });
  await page.mouse.up();
  const turned = await eye();
  assert.ok(turned[0] < -1);
  await page.reload();
  await showsGreen(1000);
  assert.deepEqual(await eye(), turned);

  const touches = await context.newCDPSession(page);
  for (const [type, gap] of [["touchStart", 20], ["touchMove", 40], ["touchMove", 60], ["touchEnd", 0]])
    await touches.send("Input.dispatchTouchEvent", { type, touchPoints: gap ? [{ x: 250 - gap, y: 150 }, { x: 250 + gap, y: 150 }] : [] });
  assert.ok(Math.hypot(...(await eye())) < 45);

  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Alt+Equal")]);
  assert.equal(readFileSync(await download.path()).toString("latin1", 1, 4), "PNG");

  await page.keyboard.press("f");
  await page.waitForFunction(() => document.pointerLockElement);

  swoop.kill();
  await once(swoop, "exit");
  await page.getByText("swoop has gone").waitFor();
  console.log("ok: the page");
} finally {
  swoop.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
}
