// Modules that the asset build makes from Go: see web/build.

/** The <template> elements of one set of templates.Fragments. */
declare module "fragments:*" {
  const html: string;
  export default html;
}

/** The message catalogue in one language. */
declare module "messages:*" {
  const texts: Record<string, string>;
  export default texts;
}
