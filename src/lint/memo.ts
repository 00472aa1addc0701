/**
 * Shares work between the rules, which all run on one chat before the next is begun. Over a data set, `memoize`'s
 * WeakMap would cost more than the rules themselves.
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
