const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

/** Whether a URL leads to this machine. What is no URL does not. */
export function isLoopback(url: string): boolean {
  return LOOPBACK_NAMES.includes(URL.parse(url)?.hostname ?? '');
}
