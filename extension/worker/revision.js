// Filled in when the extension is written to a folder. A store updates its copies by itself.
export const REVISION = "";
