/** One side of a conversation with the extension host. */
export interface Channel<In, Out> {
  post(message: Out): void;
  /** Gives the function that stops listening. */
  listen(listener: (message: In) => void): () => void;
}
