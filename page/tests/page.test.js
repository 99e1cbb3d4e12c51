// The page as a person uses it, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { App, PROJECT, launchBrowser } from "./app.js";

const YEAR7 = path.join(PROJECT, "data/year7");
const SIX = "id,name,score\ns1,Ada,90\ns2,Bo,80\ns3,Cy,70\ns4,Di,60\ns5,Ed,50\ns6,Flo,40\n";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

async function open(context, options) {
  const app = await (await new App().start()).open(browser, options);
  context.after(() => app.stop());
  return app;
}

async function withSample(context) {
  const app = await open(context);
  await app.click("Try a made-up school");
  return app;
}

async function withFile(context, text) {
  const app = await open(context);
  await app.bring(app.write("marks.csv", text));
  return app;
}

function unzip(archive, folder) {
  execFileSync("python3", ["-m", "zipfile", "--extract", archive, folder]);
}

/** The text of every file under a folder. A workbook has the time in it, and is left for `compare`. */
function contents(folder) {
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => /\.(csv|html|json)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
}

function row(app, line) {
  return app.page.locator(".grid tbody tr", {
    has: app.page.getByRole("rowheader", { name: new RegExp(`\\b${line}$`) }),
  });
}

async function moveByMenu(app, student, room) {
  await app.click(student);
  await app.choose("Move to…", room);
  await app.click("Move");
}

test("every step is accessible and fits a laptop, in every language", async (context) => {
  const app = await open(context);
  await app.checkLooks();
  await app.click("Try a made-up school");
  await app.step("Classes");
  await moveByMenu(app, /Yuki Okafor 139/, "advanced");
  for (const code of ["en", "es", "th", "zh"]) {
    await app.page.locator(".top select").selectOption(code);
    for (const step of await app.page.locator("nav button").all()) {
      await step.click();
      await app.settled();
      await app.page.locator("main details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));
      await app.checkLooks();
    }
    assert.equal(await app.page.locator("html").getAttribute("lang"), code);
  }
  assert.match(fs.readFileSync(await app.save("保存: 班级名单"), "utf8"), /<html lang="zh"/);
});

test("it starts in the browser's language", async (context) => {
  const app = await open(context, { locale: "th-TH" });
  assert.equal(await app.text("h1"), "จากผลสอบสู่การจัดห้องเรียน");
});

test("the downloads are the command's outputs", async (context) => {
  const app = await withSample(context);
  await app.step("Print");
  fs.cpSync(YEAR7, app.path("own"), { recursive: true });
  const outputs = "--lists lists.html --letters letters.html --rosters rosters -o table.xlsx".split(" ");
  app.command(["split", "enrolment.csv", "--config", "rule.toml", ...outputs], "own");

  for (const label of ["Save: Class lists", "Save: Letters to parents"]) {
    const saved = await app.save(label);
    assert.deepEqual(fs.readFileSync(saved), fs.readFileSync(app.path(`own/${path.basename(saved)}`)));
  }
  unzip(await app.save("Save: Rosters"), app.path("rosters"));
  assert.deepEqual(contents(app.path("rosters")), contents(app.path("own/rosters")));
  assert.match(app.command(["compare", await app.save("Save: Workbook"), "own/table.xlsx"]), /^Unchanged +241\n/);
});

test("a rule set on the page is the rule that the flags give", async (context) => {
  const app = await open(context);
  await app.bring(path.join(YEAR7, "spring.csv"));
  await app.step("Sheet");
  await app.choose("Use of the column maths", "Score");
  await app.choose("Use of the column science", "Score");
  await app.step("Rule");
  await app.click("Add a class");
  await app.type("Name of class 1", "A");
  await app.type("Name of class 2", "B");
  await app.type("Name of class 3", "C");
  await app.type("Seats or share: A", "20");
  assert.match(await app.text(".rule .wanted"), /once every class but the last has them/);
  await app.step("Print");
  assert.match(await app.text(".problem.warning"), /once every class but the last has them/);
  await app.step("Rule");
  await app.type("Seats or share: B", "35");
  await app.type("Sections: C", "7C, 7D");
  await app.type("Weight: maths", "2");
  await app.choose("The score is", "their mean");
  const ties = await app.unfold("Equal scores");
  await app.choose("Column", "science", ties);
  await app.click("Add", ties);
  await app.choose("If they are still tied for the last seat", "Admit them all");
  const conditions = await app.unfold("Conditions for a seat");
  await app.choose("Class", "A", conditions);
  await app.choose("Column", "science", conditions);
  await conditions.getByLabel("Value").fill("80");
  await app.click("Add", conditions);
  const balance = await app.unfold("Balance of sections");
  await app.choose("Column", "sex", balance);
  await app.click("Add", balance);
  assert.match(await app.page.locator(".report table").first().innerText(), /A\s+20\s[^]*B\s+35\s/);

  await app.step("Print");
  const flags = `--name name --score maths --score science --weights 2,1 --mean --classes A,B,C --sizes 20,35
    --sections C=7C,7D --tie-break science --ties include --require A:science>=80 --balance sex --letters own.html`;
  app.command(["split", path.join(YEAR7, "spring.csv"), ...flags.split(/\s+/)]);
  assert.deepEqual(fs.readFileSync(await app.save("Save: Letters to parents")), fs.readFileSync(app.path("own.html")));
});

test("a move by mouse or keyboard is marked, moves nobody else, and can be undone", async (context) => {
  const app = await withSample(context);
  await app.step("Classes");
  const drawn = await app.sizes();
  const room = (name) => app.page.getByRole("region", { name, exact: true });
  await app.page.getByRole("button", { name: /Yuki Okafor 139/ }).dragTo(room("advanced"));
  await app.settled();
  assert.deepEqual(await app.sizes(), { ...drawn, advanced: 31, "regular-1": 29 });
  assert.match(await app.text(".card.moved"), /Yuki Okafor[^]*moved from regular-1/);

  await app.type("Find a name or an ID", "07089");
  const keys = async (...pressed) => {
    for (const key of pressed) await app.page.keyboard.press(key).then(() => app.settled());
  };
  await keys("Tab", "Tab", "Tab", "Enter");
  assert.match(await app.page.locator(".letter article").innerText(), /Not placed[^]*A mark is missing/);
  await keys("Tab", "h", "Tab", "Enter");
  assert.match(await app.page.locator(".letter article").innerText(), /Placed in honours[^]*The school decided/);
  await keys("Escape");
  assert.match(await app.text(":focus"), /Amara Berg/);

  await app.type("Find a name or an ID", "");
  await app.page.getByLabel("Let others move").click();
  await app.settled();
  const { honours, advanced } = await app.sizes();
  assert.deepEqual([honours, advanced], [30, 30]);
  assert.notEqual(await app.page.locator(".card.displaced").count(), 0);
  for (let step = 0; step < 3; step += 1) await app.click("Undo");
  assert.deepEqual(await app.sizes(), drawn);
});

test("the archive gives the command the same results, and the page goes on from it", async (context) => {
  const app = await withSample(context);
  await app.step("Classes");
  await moveByMenu(app, /Yuki Okafor 139/, "honours");
  const amended = await app.sizes();
  await app.step("Print");
  const archive = await app.save("Save everything");
  unzip(archive, app.path("saved"));
  fs.cpSync(app.path("saved"), app.path("again"), { recursive: true });
  for (const name of ["results", "before-moves.csv", "before-moves.json"])
    fs.rmSync(app.path(`again/${name}`), { recursive: true });
  for (const rule of ["before-moves.toml", "rule.toml"]) app.command(["split", "--config", rule], "again");
  assert.deepEqual(contents(app.path("again")), contents(app.path("saved")));

  const next = await open(context);
  const transfer = await next.page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "placement.zip"));
      return transfer;
    },
    [...fs.readFileSync(archive)],
  );
  await next.page.dispatchEvent("main", "drop", { dataTransfer: transfer });
  await next.step("Classes");
  assert.deepEqual(await next.sizes(), amended);
  await next.click("Remove 07130 → honours");
  next.page.once("dialog", (question) => question.dismiss());
  await next.bring(archive);
  await next.step("Classes");
  assert.equal((await next.sizes()).honours, 30);
});

test("one button keeps the published places when students leave", async (context) => {
  const app = await withSample(context);
  await app.step("Classes");
  await moveByMenu(app, /Yuki Okafor 139/, "honours");
  const published = await app.sizes();
  await app.step("Files");
  await app.click("Keep everyone where they are");
  const roll = fs.readFileSync(path.join(PROJECT, "data/year7/enrolment.csv"), "utf8");
  await app.bring(app.write("enrolment.csv", roll.replace(/^(07001,.*)enrolled/m, "$1withdrawn")));
  await app.step("Classes");
  assert.deepEqual(await app.sizes(), { ...published, honours: published.honours - 1 });
});

test("the grid shows a run that stops, points at the cell, and a remedy mends it", async (context) => {
  const app = await withFile(context, `Year 7 marks\n\n${SIX.replace("70", "sick")}`);
  assert.match(await app.text(".problem.error"), /line 6.*"sick" is not a number/);
  await app.click("Show row 6");
  assert.equal(await app.text("tr.bad.sought td.at-fault"), "sick");
  assert.match(await row(app, 1).innerText(), /Year 7 marks/);
  assert.equal(await row(app, 3).getAttribute("class"), "header");
  await app.checkLooks();
  await app.click("Apply");
  assert.equal(await app.text("footer [role=status]"), "Placed: 5 · Unplaced: 1");
  assert.equal(await row(app, 6).locator(".why").innerText(), "absent");
});

test("a warning points at its row", async (context) => {
  const app = await withFile(context, `${SIX}S2,Bo,81\n`);
  assert.match(await app.text(".problem.warning"), /nearly the same/);
  await app.click("Show row 3");
  assert.deepEqual(await app.page.locator("tr.flagged > th").allInnerTexts(), ["⚠ 3", "⚠ 8"]);
});

test("a person corrects what a row is", async (context) => {
  const app = await withFile(context, `${SIX}Average,,65\n`);
  await app.step("Sheet");
  const status = () => app.text("footer [role=status]");
  await app.choose("What row 7 is", "→ This is no student");
  assert.equal(await status(), "Placed: 5 · Unplaced: 0");
  await app.choose("What row 3 is", "→ Absent: leave unplaced");
  assert.equal(await status(), "Placed: 4 · Unplaced: 1");
  await app.choose("What row 7 is", "→ This is a student");
  await app.choose("What row 3 is", "→ This is a student");
  assert.equal(await status(), "Placed: 6 · Unplaced: 0");
  await app.page.getByLabel("Only unusual rows").click();
  await app.settled();
  assert.deepEqual(await app.page.locator(".grid tbody th").allInnerTexts(), ["1", "8"]);
});

test("a row's correction never reaches another file", async (context) => {
  const app = await withFile(context, SIX);
  await app.step("Sheet");
  await app.choose("What row 4 is", "→ This is no student");
  await app.bring(app.write("more.csv", SIX.replaceAll(/^s/gm, "t")));
  assert.equal(await app.text("footer [role=status]"), "Placed: 12 · Unplaced: 0");
  assert.match(await app.text(".problem.warning"), /corrections of rows no longer hold/);
});

test("a workbook's sheets are shown before one is chosen", async (context) => {
  const app = await open(context);
  await app.bring(path.join(YEAR7, "maths.xlsx"));
  assert.match(await app.text(".problem.question"), /Which sheet has the students/);
  await app.step("Sheet");
  await app.click("7B", app.page.locator(".switcher.small"));
  assert.match(await row(app, 1).innerText(), /form 7B/);
  await app.page.getByLabel("Read this sheet").click();
  await app.settled();
  assert.match(await app.text("footer [role=status]"), /^Placed: 4\d /);
});

test("cell text stays text", async (context) => {
  const markup = "</body><img src=x onerror=alert(1)>";
  const app = await withFile(context, SIX.replace("Ada", markup).replace("Cy", markup));
  for (const [step, selector] of [
    ["Sheet", ".grid"],
    ["Rule", ".report dl"],
    ["Classes", ".rooms"],
  ]) {
    await app.step(step);
    assert((await app.page.locator(selector).first().textContent()).includes(markup), step);
    assert.equal(await app.page.locator("main img").count(), 0);
  }
});

test("a bad file gets a message, and the work so far stays", async (context) => {
  const app = await withFile(context, SIX);
  fs.truncateSync(app.write("huge.csv", ""), 101 * 2 ** 20);
  const damaged = [app.write("marks.csv", "PK\x03\x04"), app.write("a.toml", "sizes = ["), app.write("b.zip", "no")];
  app.page.once("dialog", (question) => question.accept());
  await app.bring(...damaged, app.path("huge.csv"));
  const messages = (await app.page.locator(".problem.error").allInnerTexts()).join("\n");
  for (const words of [
    /marks.csv: this workbook is damaged/,
    /a.toml, line 1/,
    /b.zip: this archive/,
    /huge.csv is too large/,
  ]) {
    assert.match(messages, words);
  }
  assert.equal(await app.text("footer [role=status]"), "Placed: 6 · Unplaced: 0");
});

test("printing opens the document that saving gives", async (context) => {
  const app = await withFile(context, SIX);
  await app.context.addInitScript(() => (window.print = () => (top.printed = document.body.innerText)));
  await app.step("Print");
  await app.click("Print: Class lists");
  assert.match(await (await app.page.waitForFunction(() => window.printed)).jsonValue(), /special[^]*Ada[^]*regular/);
});

test("a reload loses nothing, and the page says when the program has stopped", async (context) => {
  const app = await withFile(context, SIX);
  await app.step("Classes");
  await moveByMenu(app, /Flo/, "special");
  await app.page.reload();
  await app.settled();
  assert.deepEqual(await app.sizes(), { special: 4, regular: 2 });
  assert.equal(await app.text(".student h2:not(.letter *)"), "Flo");
  app.server.kill();
  await app.page.getByRole("heading", { name: "The program has stopped" }).waitFor();
  await app.checkLooks();
});

test("quitting removes the private folder", async (context) => {
  const app = await withFile(context, SIX);
  app.page.on("dialog", (dialog) => dialog.accept());
  await app.click("Quit");
  assert.deepEqual(await app.exited, [0, null]);
  assert.deepEqual(fs.readdirSync(app.path("temp")), []);
});
