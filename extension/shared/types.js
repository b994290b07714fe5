// Types that the OpenAPI schema does not name. The others come from "reshelf-api", which
// `npm run types` generates.

/** @import * as Api from "reshelf-api" */

/** @typedef {string | number | boolean} Scalar */
/** @typedef {Api.Item["attributes"][string]} Value */
/** @typedef {{name: string, description: string, rules: Api.Rules}} Preset */
/** @typedef {Omit<Api.Profile, "presets"> & {presets: Preset[]}} Site */

/**
 * An attribute has statistics only if the service has seen it on the site.
 * @typedef {Partial<Api.Attribute> & {name: string, kind: string}} Attribute
 */

export {};
