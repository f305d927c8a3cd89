// node run_in_pyodide.mjs RUNTIME ENGINE SCRIPT: prints the script's last value.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, engine, script] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
// Without `packageBaseUrl`, a package that is not here would be looked for on the web.
const pyodide = await loadPyodide({ indexURL: runtime, packageBaseUrl: runtime });
await pyodide.loadPackage(["numpy", "msgspec"], { messageCallback() {} });
pyodide.mountNodeFS("/engine", engine);
pyodide.runPython("import sys; sys.path.append('/engine'); sys.dont_write_bytecode = True");
console.log(pyodide.runPython(readFileSync(script, "utf8")));
