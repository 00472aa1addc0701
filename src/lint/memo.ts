/**
 * Caches only the last call. That is enough, since all rules run on one chat before the next begins. Over a data set,
 * `memoize`'s WeakMap would cost more than the rules themselves.
 */
export function memoizeLast<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let lastKey: Key | undefined;
  let lastValue: Value;
  return (key) => {
    if (key !== lastKey) {
      lastValue = compute(key);
      lastKey = key;
    }
    return lastValue;
  };
}
