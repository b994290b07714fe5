// Persistent storage that content scripts cannot read. They can read `storage.local`, but their
// IndexedDB is the page's, not the extension's.

/**
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} work
 * @returns {Promise<Result>}
 */
function transact(mode, work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("reshelf");
    opening.onupgradeneeded = () => opening.result.createObjectStore("vault");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("vault", mode);
      const request = work(transaction.objectStore("vault"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @param {string} key */
export function getStored(key) {
  return transact("readonly", (store) => store.get(key));
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function setStored(key, value) {
  return transact("readwrite", (store) => store.put(value, key));
}

/** @param {string} key */
export function deleteStored(key) {
  return transact("readwrite", (store) => store.delete(key));
}
