/** Input that was turned down, by the server or by the page. `code` is stable. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
