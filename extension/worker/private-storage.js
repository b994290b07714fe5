// Persistent storage that content scripts cannot read. They can read `storage.local`, but their
// IndexedDB is the page's, not the extension's.

const STORE = "vault";

/** @type {Promise<IDBDatabase> | undefined} kept open, as every request reads from it */
let database;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("reshelf");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => {
      opening.result.onclose = () => (database = undefined); // the browser's data was cleared
      resolve(opening.result);
    };
    opening.onerror = () => {
      database = undefined;
      reject(opening.error);
    };
  });
}

/**
 * @template Result
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} work
 * @returns {Promise<Result>}
 */
async function transact(mode, work) {
  const transaction = (await (database ??= open())).transaction(STORE, mode);
  const request = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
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
