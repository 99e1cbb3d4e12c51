// Starts `cutline ui` and a browser on it, for the tests and the benchmark.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const PROJECT = path.resolve(import.meta.dirname, "../..");
export const CUTLINE = path.resolve(process.env.CUTLINE ?? path.join(PROJECT, "target/debug/cutline"));

export function launchBrowser() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(fs.existsSync);
  assert(executablePath, "install chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class App {
  /** A new folder for a test's own files. The program's temporary folder is `temp` within it. */
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "page-"));
  /** What the browser has complained of, and what it has asked of any other address. */
  faults = [];

  async start(files = []) {
    fs.mkdirSync(this.path("temp"));
    const env = { ...process.env, TMPDIR: this.path("temp") };
    this.server = spawn(CUTLINE, ["ui", "--no-browser", ...files], { env, stdio: ["ignore", "pipe", "inherit"] });
    this.exited = once(this.server, "exit");
    const firstLine = once(readline.createInterface(this.server.stdout), "line");
    const [line] = await Promise.race([firstLine, this.exited]);
    this.address = /http:\S+/.exec(line)[0];
    return this;
  }

  async open(browser, options = {}) {
    this.context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
    this.page = await this.context.newPage();
    this.page.on("pageerror", (error) => this.faults.push(error.stack));
    this.page.on("console", (message) => /Content Security/.test(message.text()) && this.faults.push(message.text()));
    this.page.on(
      "request",
      (request) => request.url().includes(new URL(this.address).host) || this.faults.push(request.url()),
    );
    await this.page.goto(this.address);
    await this.settled();
    return this;
  }

  async stop() {
    await this.context?.close();
    this.server.kill();
    await this.exited;
    fs.rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.faults, []);
  }

  path(name) {
    return path.join(this.folder, name);
  }

  write(name, text) {
    fs.writeFileSync(this.path(name), text);
    return this.path(name);
  }

  /** Runs the command in a folder of the test's, and returns what it prints. */
  command(args, folder = ".") {
    return execFileSync(CUTLINE, args, { cwd: this.path(folder), encoding: "utf8", stdio: "pipe" });
  }

  /** Waits until no request is under way, and the page has drawn the answers. */
  async settled() {
    await this.page.waitForFunction(async () => {
      const isIdle = () => document.querySelector("main:not([aria-busy=true])") !== null;
      if (!isIdle()) return false;
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      return isIdle();
    });
    if (await this.page.locator("main[aria-busy=true]").count()) await this.settled();
  }

  async click(name, within = this.page) {
    await within.getByRole("button", { name, exact: typeof name === "string" }).click();
    await this.settled();
  }

  async step(name) {
    await this.click(new RegExp(name), this.page.getByRole("navigation"));
  }

  async type(label, text) {
    const box = this.page.getByLabel(label, { exact: true });
    await box.fill(text);
    await box.press("Enter");
    await this.settled();
  }

  async choose(label, words, within = this.page) {
    await within.getByRole("combobox", { name: label, exact: true }).selectOption({ label: words });
    await this.settled();
  }

  async unfold(heading) {
    const fold = this.page.locator("details", { has: this.page.locator("summary", { hasText: heading }) });
    await fold.locator("summary").click();
    return fold;
  }

  async bring(...files) {
    await this.page.locator("nav button").first().click();
    await this.page.locator("input[type=file]").setInputFiles(files);
    await this.settled();
  }

  /** Returns the path at which the download was saved. */
  async save(label) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(label)]);
    await download.saveAs(this.path(download.suggestedFilename()));
    return this.path(download.suggestedFilename());
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  /** The size of each room on the board, by its name. */
  async sizes() {
    const pairs = await this.page
      .locator(".room")
      .evaluateAll((rooms) => rooms.map((room) => [room.ariaLabel, Number(room.querySelector(".size").textContent)]));
    return Object.fromEntries(pairs);
  }

  /** Fails if axe finds a fault of accessibility, or the page is wider or taller than its window. */
  async checkLooks() {
    await this.page.evaluate(axe.source);
    const faults = await this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ preload: false, iframes: false });
      return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    });
    assert.deepEqual(faults, []);
    const size = await this.page.evaluate(() => [
      document.documentElement.scrollWidth,
      document.documentElement.scrollHeight,
    ]);
    assert.deepEqual(size, [1280, 720]);
  }
}
