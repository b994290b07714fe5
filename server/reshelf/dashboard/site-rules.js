import { rulesPath } from "/shared/client.js";
import { createEditor } from "/shared/editor/editor.js";
import { get, send } from "./api.js";

/** @import { Rules } from "reshelf-api" */
/** @import { Site } from "/shared/types.js" */

/**
 * The editor of a site's stored rules.
 * @param {Site} site
 * @param {() => unknown} saved
 */
export async function storedRulesEditor(site, saved) {
  const path = rulesPath(site.site);
  const save = async (/** @type {Rules} */ rules) => {
    await send("PUT", path, rules);
    saved();
  };
  return createEditor({ site, rules: await get(path), save });
}
