/** Waits for `promise`, but no longer than this. */
export function settledWithin(promise: Promise<unknown>, milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(done, milliseconds);
    function done(): void {
      clearTimeout(timer);
      resolve();
    }
    promise.then(done, done);
  });
}
