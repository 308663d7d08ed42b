// Lists the files of a drop. What cannot be opened is given with no data, so that it is reported as unread.

/** @param {DataTransfer} transfer */
export async function membersOf(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const [entry, data] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return [{ path: data?.name ?? entry?.name ?? "file", data }];
    // For a page that is opened from disk, Chromium lists a folder only through a handle. Others have only entries.
    return item.getAsFileSystemHandle ? byHandle(item.getAsFileSystemHandle(), entry.name) : byEntry(entry, entry.name);
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemHandle | Promise<FileSystemHandle>} coming
 * @param {string} path
 * @returns {Promise<Member[]>}
 */
async function byHandle(coming, path) {
  try {
    const handle = await coming;
    if (handle instanceof FileSystemFileHandle) return [{ path, data: await handle.getFile() }];
    const found = [];
    for await (const [name, inner] of /** @type {FileSystemDirectoryHandle} */ (handle)) {
      found.push(byHandle(inner, `${path}/${name}`));
    }
    return (await Promise.all(found)).flat();
  } catch {
    return [{ path, data: null }];
  }
}

/**
 * @param {FileSystemEntry} entry
 * @param {string} path
 * @returns {Promise<Member[]>}
 */
async function byEntry(entry, path) {
  try {
    if (entry.isFile) {
      const file = /** @type {FileSystemFileEntry} */ (entry);
      return [{ path, data: await new Promise((resolve, reject) => file.file(resolve, reject)) }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (!batch.length) return found.flat();
      found.push(...(await Promise.all(batch.map((inner) => byEntry(inner, `${path}/${inner.name}`)))));
    }
  } catch {
    return [{ path, data: null }];
  }
}
