// Bundles each of a site's entry points into the working folder. bundles.py says what a job holds.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";

const job = JSON.parse(process.argv[2]);
const entries = [...new Set([...job.page, ...job.others])];

function pathFrom(folder, file) {
  return relative(folder, file).replaceAll(sep, "/");
}

/** Other entry points stay imports, and each module keeps the `import.meta.url` of its own file. */
function keepingAddresses(entry) {
  const addressOf = (file) => `./${pathFrom(dirname(join(job.site, entry)), file)}`;
  function setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path, resolveDir, kind }) => {
      const file = resolve(resolveDir, path);
      const stays = kind !== "entry-point" && entries.includes(pathFrom(job.site, file));
      return stays ? { path: addressOf(file), external: true } : undefined;
    });
    build.onLoad({ filter: /\.js$/ }, ({ path }) => {
      if (!path.startsWith(job.site + sep)) return undefined;
      const own = `new URL(${JSON.stringify(addressOf(path))}, import.meta.url).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", own) };
    });
  }
  return { name: "keeping-addresses", setup };
}

/** Gives the site's modules that the bundle holds. */
async function bundle(esbuild, entry) {
  const { metafile } = await esbuild.build({
    absWorkingDir: job.site,
    entryPoints: [`./${entry}`],
    outfile: resolve("site", entry),
    nodePaths: [join(job.project, "node_modules")],
    plugins: [keepingAddresses(entry)],
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
    logLevel: "silent",
  });
  return Object.keys(metafile.inputs).filter((name) => !name.includes("node_modules/"));
}

try {
  const esbuild = createRequire(join(job.project, "package.json"))("esbuild");
  const inputs = await Promise.all(entries.map((entry) => bundle(esbuild, entry)));
  // Two copies of a module on one page would each have their own state and classes.
  const onPage = inputs.filter((_, at) => job.page.includes(entries[at])).flat();
  const twice = onPage.find((name, at) => onPage.indexOf(name) !== at);
  if (twice) throw new Error(`${twice} is in two bundles: give it a modulepreload in index.html`);
  writeFileSync("inputs.json", JSON.stringify([...new Set(inputs.flat())]));
} catch (error) {
  // Node's own report would end on its version, where the builder looks for the cause.
  console.error(error.message);
  process.exit(1);
}
