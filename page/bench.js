// Times the page in Chromium, on made-up cohorts: CUTLINE=target/release/cutline node page/bench.js

import { App, launchBrowser } from "./tests/app.js";

const RUNS = 9;
/** The most that a change of rule may take to show, in milliseconds, by the number of students. */
const GOALS = new Map([
  [1000, 200],
  [100_000, Infinity],
]);

function cohort(students) {
  const mark = (student, step) => ((student * step) % 53) + ((student * student) % 47);
  const row = (_, student) =>
    `S${student},Student ${student},${"FM"[student % 2]},${mark(student, 7)},${mark(student, 31)}\n`;
  return `id,name,sex,maths,science\n${Array.from({ length: students }, row).join("")}`;
}

const RULE = `score = ["maths", "science"]
name = "name"
classes = ["A", "B", "C"]
sizes = [30, 30]
lottery = 1
sections = "C=6"
balance = "sex"
`;

/** In the browser: acts on an element, and returns the time until the frame after all answers have been drawn. */
async function timeAction(element, text) {
  const start = performance.now();
  if (text === undefined) element.click();
  else {
    element.value = text;
    element.dispatchEvent(new Event("input"));
    element.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  }
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (document.querySelector("main[aria-busy=true]"));
  return performance.now() - start;
}

async function median(measure) {
  const times = [];
  for (let run = 0; run < RUNS; run += 1) times.push(await measure(run));
  return Math.round(times.sort((a, b) => a - b)[RUNS >> 1]);
}

async function measure(app, students) {
  const { page } = app;
  const click = (locator) => locator.evaluate(timeAction);
  const openStep = (name) => async () => {
    await app.step("Files");
    return click(page.getByRole("navigation").getByRole("button", { name }));
  };
  const changeRule = async (run) => {
    const time = await page.getByLabel("Seats or share: A").evaluate(timeAction, String(40 + run));
    await page
      .locator(".report table")
      .first()
      .getByRole("cell", { name: String(40 + run), exact: true })
      .waitFor();
    return time;
  };
  const move = async (run) => {
    await page.locator(".room").nth(2).locator(".card").nth(run).click();
    await app.settled();
    await app.choose("Move to…", "A");
    return click(page.getByRole("button", { name: "Move", exact: true }));
  };
  await app.bring(app.write("marks.csv", cohort(students)), app.write("rule.toml", RULE));
  const times = { "open the sheet": await median(openStep("Sheet")) };
  await app.step("Rule");
  times["change the rule"] = await median(changeRule);
  times["open the classes"] = await median(openStep("Classes"));
  times["move a student"] = await median(move);
  await app.step("Rule");
  times["change the rule, with moves"] = await median(changeRule);
  return times;
}

const browser = await launchBrowser();
const results = {};
for (const [students, goal] of GOALS) {
  const app = await (await new App().start()).open(browser);
  const times = await measure(app, students).finally(() => app.stop());
  results[`${students} students, ms`] = times;
  if (Math.max(times["change the rule"], times["change the rule, with moves"]) > goal) process.exitCode = 1;
}
await browser.close();
console.table(results);
