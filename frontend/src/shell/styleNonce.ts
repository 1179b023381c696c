/** The content security policy admits only the `<style>` elements that carry this. */
export const styleNonce =
  document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? "";
