// The program behind the page, with no browser: whom it answers, which files it touches, and what a move does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";

import { App, PROJECT } from "./app.js";

const FOUR = "id,score\ns1,90\ns2,80\ns3,70\ns4,60\n";

async function start(context, files) {
  const app = await new App().start(files);
  context.after(() => app.stop());
  const get = (route) => fetch(app.address + route).then((response) => response.json());
  const upload = (name, body) =>
    fetch(`${app.address}file?${new URLSearchParams({ of: name })}`, { method: "POST", body });
  const edit = async (...edits) => {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${app.address}edit`, { method: "POST", headers, body: JSON.stringify(edits) });
    assert.equal(response.status, 200, await response.text());
  };
  const download = (name) => fetch(`${app.address}download/${name}`).then((response) => response.arrayBuffer());
  return { app, get, upload, edit, download };
}

/** Sends only the head of a request, so that an answer shows that no body was waited for. */
async function statusOf(url, options) {
  const request = http.request(url, options);
  request.flushHeaders();
  const [response] = await once(request, "response");
  request.destroy();
  return response.statusCode;
}

test("it answers only with the secret, under its own host name and origin", async (context) => {
  const { app } = await start(context);
  const { origin, port } = new URL(app.address);
  assert.equal(await statusOf(app.address, { headers: { origin } }), 200);
  for (const route of ["/", "/state", `/${"0".repeat(32)}/state`]) assert.equal(await statusOf(origin + route), 404);
  assert.equal(await statusOf(app.address, { headers: { host: `localhost:${port}` } }), 421);
  assert.equal(
    await statusOf(`${app.address}quit`, { method: "POST", headers: { origin: "http://school.invalid" } }),
    403,
  );
  assert.equal(
    await statusOf(`${app.address}file?of=a.csv`, { method: "POST", headers: { "content-length": 2 ** 30 } }),
    413,
  );
});

test("no rule file, archive or name reaches a file that was not given", async (context) => {
  const { app, get, upload, edit, download } = await start(context);
  const outside = app.write("outside.csv", FOUR);
  const rule = `input = ${JSON.stringify(outside)}\njoin = "../../outside.csv"\noutput = "../../written.csv"\n`;
  await upload("rule.toml", rule);
  const { job, is_ready } = await get("state");
  const files = job.files.map(({ name, role, is_awaited }) => `${name} ${role} ${is_awaited}`);
  assert.deepEqual([files, is_ready], [["outside.csv input true", "outside.csv~2.csv join true"], false]);
  assert.equal((await get("sheet?file=../../outside.csv")).code, "bad_inputs");

  const pack =
    "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1], 'w'); z.writestr('rule.toml', sys.argv[2]); z.writestr('../../outside.csv', 'x')";
  execFileSync("python3", ["-c", pack, app.path("a.zip"), rule]);
  assert.match((await (await upload("a.zip", fs.readFileSync(app.path("a.zip")))).json()).message, /lacks outside.csv/);

  await edit("start_over");
  await upload("../../outside.csv", `${FOUR}s5,50\n`);
  assert.equal((await get("state")).rows.placed, 5);
  await download("placement.zip");
  assert.deepEqual(fs.readdirSync(app.folder).sort(), ["a.zip", "outside.csv", "temp"]);
  assert.equal(fs.readFileSync(outside, "utf8"), FOUR);
  const [folder, ...others] = fs.readdirSync(app.path("temp"));
  assert.deepEqual([fs.statSync(app.path(`temp/${folder}`)).mode & 0o777, others], [0o700, []]);
});

test("a file that was removed is not used for a rule that names it", async (context) => {
  const { get, upload, edit } = await start(context);
  await upload("marks.csv", FOUR);
  await edit("start_over");
  await upload("rule.toml", 'input = "marks.csv"');
  assert.equal((await get("state")).is_ready, false);
});

test("a move never passes to another child", async (context) => {
  const { app, get, upload, edit } = await start(context);
  await upload("a.csv", "id,seat,school,score\n1,4,N,90\n2,3,N,80\n1,2,S,70\n2,1,S,60\n");
  await edit({ options: { by: "school", score: "score" } });
  const moves = [{ id: ["1"], to: "special" }];
  await assert.rejects(edit({ moves }), /several have/);
  await edit({ options: { id: "seat" } });
  await edit({ moves });
  await edit({ options: { id: ["school", "id"] } });
  const [problem] = (await get("state")).problems;
  assert.deepEqual(problem.remedies[0].options, { id: ["seat"] });
  assert.equal((await fetch(`${app.address}download/lists.html`)).status, 404);
});

test("work can be saved while an error stands", async (context) => {
  const { get, upload, edit, download } = await start(context);
  await upload("a.csv", FOUR);
  await edit({ moves: [{ id: ["s4"], to: "special" }] });
  await upload("a.csv", FOUR.replace("80", "8O"));
  const { job, downloads } = await get("state");
  assert.deepEqual(downloads, ["placement.zip"]);
  const archive = await download("placement.zip");
  await edit("start_over");
  await upload("placement.zip", archive);
  assert.deepEqual((await get("state")).job, job);
  await upload("a.csv", FOUR);
  const { rooms } = await get("board?limit=9");
  assert.equal(rooms[0].students.length, 3);
});

test("a name in another case is the same file", async (context) => {
  const { get, upload } = await start(context);
  await upload("a.csv", FOUR);
  await upload("A.csv", `${FOUR}s5,50\n`);
  assert.equal((await get("state")).rows.placed, 5);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} removes the private folder`, async (context) => {
    const { app, get } = await start(context, [path.join(PROJECT, "data/cohort.csv")]);
    assert.equal((await get("state")).is_ready, true);
    app.server.kill(signal);
    await app.exited;
    assert.deepEqual(fs.readdirSync(app.path("temp")), []);
  });
}

const SPRING = { score: ["maths", "science"], classes: "A,B,C", sizes: "30,30", sections: "C=4", balance: "sex" };
const RULES = {
  "sections and a lottery": [["year7/spring.csv"], { ...SPRING, lottery: "7" }],
  "a class's own condition": [["year7/spring.csv"], { ...SPRING, require: ["A:science>=85", "maths>=60"] }],
  "the school's decisions": [
    ["year7/amended.toml", "year7/enrolment.csv", "year7/maths.xlsx", "year7/science.csv", "year7/decisions.csv"],
    {},
  ],
  choices: [["tracks"], {}],
  "first choices first": [["tracks"], { choices_first: true }],
  groups: [["cohort.parquet"], { by: "school", lower_is_better: true }],
  "a kept table": [["year7/spring.csv"], SPRING, "placement.xlsx"],
  "a margin": [["year7/spring.csv"], { ...SPRING, margin: 3 }, "placement.xlsx"],
  "saved lines": [["year7/spring.csv"], SPRING, "summary.json"],
};

for (const [name, [files, options, earlier]] of Object.entries(RULES)) {
  test(`moves move nobody else, and come back from the archive, with ${name}`, async (context) => {
    const paths = files.map((file) => path.join(PROJECT, "data", file));
    const isFolder = fs.statSync(paths[0]).isDirectory();
    const given = isFolder ? fs.readdirSync(paths[0]).map((file) => path.join(paths[0], file)) : paths;
    const { get, upload, edit, download } = await start(context, given);
    await edit({ options });
    if (earlier) {
      await edit({ options: { weights: "1,1.3" } });
      await upload(earlier, await download(earlier));
      await edit({ options: { weights: null } });
    }
    const places = async () => {
      const { rooms } = await get("board?search=0&limit=1000");
      return Object.fromEntries(rooms.flatMap((room) => room.students.map((student) => [student.label, room.name])));
    };
    const drawn = await places();
    const ids = Object.keys(drawn);
    const rooms = [...new Set(Object.values(drawn))].filter(Boolean);
    assert(ids.length > 20 && rooms.length > 1, JSON.stringify((await get("state")).problems));
    const moves = ids
      .filter((_, index) => index % 9 === 0)
      .map((id, index) => ({ id: [id], to: rooms[index % rooms.length] }));
    await edit({ moves });
    const expected = { ...drawn, ...Object.fromEntries(moves.map(({ id, to }) => [id[0], to])) };
    assert.deepEqual(await places(), expected);

    const archive = await download("placement.zip");
    await edit("start_over");
    await upload("placement.zip", archive);
    assert.deepEqual(await places(), expected);
  });
}
