// Runs the engine under Pyodide, away from the page. It fetches code, and sends nothing anywhere.

let started;

const report = (status, progress) =>
  postMessage({ status, progress, isDownload: status.startsWith("Downloading") });

async function start({ runtime, source, packages }) {
  report("Downloading Python…", 0.1);
  const { loadPyodide } = await import(`${runtime}pyodide.mjs`);
  // Pyodide only logs a failure to fetch or compile its WebAssembly, and then waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  const pyodide = await new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (...given) => {
      const instance = instantiate(...given);
      instance.catch(reject);
      return instance;
    };
    // The packages download while Python starts. `load` then learns whether they came.
    loadPyodide({ indexURL: runtime, packages }).then(resolve, reject);
  });
  report("Downloading NumPy and the engine…", 0.45);
  const [isLoaded, response] = await Promise.all([load(pyodide, packages), fetch(source)]);
  if (!isLoaded || !response.ok) throw new Error("a package did not arrive");
  pyodide.unpackArchive(await response.arrayBuffer(), "zip");
  report("Starting the engine…", 0.75);
  return { pyodide, engine: pyodide.pyimport("roc_docs_plugin.calculator.answering") };
}

// Pyodide reports a package that fails to load, but does not throw.
async function load(pyodide, packages) {
  let isLoaded = true;
  const errorCallback = () => { isLoaded = false; };
  await pyodide.loadPackage(packages, { messageCallback() {}, errorCallback }).catch(errorCallback);
  return isLoaded;
}

async function answer({ pyodide, engine }, request, upload) {
  const asked = new Set(), content = pyodide.toPy(upload);
  for (;;) {
    report("Computing…");
    const found = JSON.parse(engine.answer(request, content));
    const needs = found.needs.join(" and ");
    if (!needs || asked.has(needs)) return found;
    asked.add(needs);
    report(`Downloading ${needs}…`);
    if (!(await load(pyodide, found.needs))) return found;
  }
}

onmessage = async ({ data: { addresses, request, upload } }) => {
  let failure = "loading";
  try {
    const python = await (started ??= start(addresses));
    failure = "computing";
    postMessage({ answer: await answer(python, request, upload) });
  } catch (error) {
    postMessage({ failure, cause: String(error.message).trim().split("\n").at(-1) });
  }
};
