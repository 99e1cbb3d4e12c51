// The page's copy of the program's state, and the requests that change it.

const POLL_MS = { busy: 250, idle: 2000 };

export const store = {
  /** It is set before anything is drawn. */
  state: /** @type {State} */ (/** @type {unknown} */ (null)),
  /** Counts the states that have come, so that a view knows when to load its own data again. */
  version: 0,
  /** @type {View} */
  view: {
    tab: "files",
    table: {},
    search: "",
    group: 0,
    student: null,
    unfinished: {},
    ...JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}"),
  },
  /** How many requests are under way. */
  pending: 0,
  /** @type {{ done: number, total: number } | null} */
  progress: null,
  /** @type {Problem[]} Why the latest request was refused. */
  refusals: [],
  hasStopped: false,
  redraw() {},
};

/** The program's answer that it can't do what was asked. */
export class Refusal extends Error {
  /** @param {Partial<Problem>} problem */
  constructor(problem) {
    super(problem.message);
    /** @type {Problem} */
    this.problem = { level: null, code: "refused", message: "", remedies: [], cells: [], ...problem };
  }
}

/** @param {Partial<View>} change */
export function look(change) {
  store.view = { ...store.view, ...change };
  sessionStorage.setItem(location.pathname, JSON.stringify(store.view));
  store.redraw();
}

/**
 * @param {string} route
 * @param {Record<string, string | number | boolean | null | undefined>} values
 */
export function withQuery(route, values) {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return `${route}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * @param {string} url
 * @param {RequestInit} [init]
 */
export async function request(url, init) {
  const response = await fetch(url, init);
  if (response.ok) return response;
  const isProblem = response.headers.get("content-type") === "application/json";
  throw new Refusal(isProblem ? await response.json() : { message: (await response.text()) || response.statusText });
}

/**
 * @param {string} route
 * @param {unknown} [value]
 */
export function post(route, value = null) {
  const headers = { "content-type": "application/json" };
  return request(route, { method: "POST", headers, body: JSON.stringify(value) });
}

/**
 * Shows that the program is at work until the promise settles.
 * @template T
 * @param {Promise<T>} work
 */
export async function whileBusy(work) {
  store.pending += 1;
  store.redraw();
  try {
    return await work;
  } finally {
    store.pending -= 1;
    store.redraw();
  }
}

/**
 * Shows a refusal. Any other failure of a request is left for `watch` to tell of.
 * @param {unknown} error
 */
export function report(error) {
  if (error instanceof Refusal) store.refusals = [...store.refusals, error.problem];
  else console.warn(error);
  store.redraw();
}

export async function refresh() {
  store.state = await (await request("state")).json();
  store.version += 1;
}

let queue = Promise.resolve();

/**
 * Takes a step after all earlier ones, so that it starts from the state that they left.
 * @param {(state: State) => Promise<unknown>} step
 */
export function act(step) {
  const take = async () => {
    store.refusals = [];
    await step(store.state).catch(report);
    await refresh().catch(report);
  };
  queue = whileBusy(queue.then(take));
  return queue;
}

/** @param {(state: State) => Edit[]} edits */
export function edit(edits) {
  return act((state) => post("edit", edits(state)));
}

/** @param {Patch | ((state: State) => Patch)} patch */
export function setOptions(patch) {
  return edit((state) => [{ options: typeof patch === "function" ? patch(state) : patch }]);
}

/**
 * An option's values, whether it has none, one or several.
 * @param {State} state
 * @param {string} option
 */
export function valuesOf(state, option) {
  return [state.job.options[option] ?? []].flat().map(String);
}

/**
 * The columns that have a role: those that the run took or, if it didn't get so far, those that were named.
 * @param {State} state
 * @param {"id" | "name" | "score"} role
 */
export function columnsFor(state, role) {
  return state.chosen[role].length > 0 ? state.chosen[role] : valuesOf(state, role);
}

/** Asks for progress as long as the program answers. */
export async function watch() {
  while (!store.hasStopped) {
    for (let waited = 0; waited < POLL_MS.idle; waited += POLL_MS.busy) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS.busy));
      if (store.pending > 0) break;
    }
    const earlier = store.progress;
    try {
      store.progress = await (await request("progress")).json();
    } catch {
      store.hasStopped = true;
    }
    if (earlier || store.progress || store.hasStopped) store.redraw();
  }
}
