/** A Markdown file, read into tokens when the page is built. */
declare module "*.md?tokens" {
  const tokens: import("marked").Token[];
  export default tokens;
}
