/**
 * Yields what `read` returns, with a pause after each result, until the signal aborts or the
 * caller leaves the loop. If `first` is given, it takes the place of the first read.
 * @template Result
 * @param {() => Promise<Result>} read
 * @param {{everyMs: number, signal?: AbortSignal, first?: Result}} options
 */
export async function* poll(read, { everyMs, signal, first }) {
  let result = first ?? (await read());
  while (!signal?.aborted) {
    yield result;
    await new Promise((resolve) => setTimeout(resolve, everyMs));
    if (!signal?.aborted) result = await read();
  }
}
