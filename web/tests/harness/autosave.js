/** Rewrites each saved piece of the log, as text with one character for each byte. */
export function editLog(page, edit) {
  return page.evaluate(`new Promise((resolve) => {
    indexedDB.open("kvplay").onsuccess = ({ target: { result: db } }) => {
      const transaction = db.transaction("pieces", "readwrite");
      transaction.oncomplete = resolve;
      transaction.objectStore("pieces").openCursor().onsuccess = ({ target: { result: cursor } }) => {
        if (cursor?.key[1] === 0) cursor.update(Uint8Array.from((${edit})(String.fromCharCode(...cursor.value)), (c) => c.charCodeAt(0)));
        cursor?.continue();
      };
    };
  })`);
}
