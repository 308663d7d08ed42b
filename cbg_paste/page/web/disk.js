// Sets up Pyodide's disk, in the same way for the build and for the page, so that the page finds what the build left.

export const HOME = "/home/page";
export const ENVIRONMENT = { HOME, PYTHONPATH: "/site", PYTHONDONTWRITEBYTECODE: "1" };

const OWNER_ONLY = 0o700;

/**
 * Writes files, each with its folders. Anyone may write to Pyodide's own folders, and platformdirs refuses a cache
 * under such a folder. The grammar would then be compiled at each start.
 * @param {any} FS
 * @param {Iterable<[string, Uint8Array]>} files
 */
export function install(FS, files) {
  for (const folder of ["/", "/home", HOME]) FS.chmod(folder, OWNER_ONLY);
  for (const [path, bytes] of files) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")), OWNER_ONLY);
    FS.writeFile(path, bytes, { canOwn: true });
  }
}
