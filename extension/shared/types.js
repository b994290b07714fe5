// The service's JSON, as docs/rest.md and docs/rules.md describe it.

/** @typedef {string | number | boolean} Scalar */
/** @typedef {Scalar | string[]} Value */

/**
 * @typedef {object} Condition
 * @property {string} [attribute]
 * @property {number | string} [min]
 * @property {number | string} [max]
 * @property {number | string} [above]
 * @property {number | string} [below]
 * @property {Scalar | Scalar[]} [is]
 * @property {Scalar | Scalar[]} [contains]
 * @property {number} [within]
 * @property {boolean} [same]
 * @property {boolean} [negate]
 * @property {Condition[]} [all]
 * @property {Condition[]} [unless]
 */

/**
 * @typedef {object} Amount
 * @property {number} [at_least]
 * @property {number} [at_most]
 * @property {boolean} [each]
 * @property {Scalar | Scalar[]} [values]
 * @property {string} [unknown]
 */

/** @typedef {Condition & Amount} Quota */
/** @typedef {{attribute: string, cuts?: Scalar[], strength?: number}} Grouping */
/** @typedef {Grouping & {to?: string | Record<string, number>}} Calibrate */

/**
 * @typedef {object} Rules
 * @property {number} [k]
 * @property {string} [method]
 * @property {number} [budget]
 * @property {boolean} [personal]
 * @property {string} [hide_seen]
 * @property {Quota[]} [quotas]
 * @property {Calibrate} [calibrate]
 * @property {Grouping} [independent_of]
 * @property {string[]} [also_from]
 * @property {string[]} [topics]
 * @property {{name: string, weight?: number}} [model]
 */

/** @typedef {{name: string, description: string, rules: Rules}} Preset */

/**
 * What the service has seen of one attribute on a site.
 * @typedef {object} Attribute
 * @property {string} name
 * @property {string} kind
 * @property {number} [coverage]
 * @property {number | string | null} [min]
 * @property {number | string | null} [median]
 * @property {number | string | null} [max]
 * @property {{value: Scalar, count: number}[]} [values]
 */

/**
 * @typedef {object} Site
 * @property {string} site
 * @property {string[]} hosts
 * @property {string | null} checked
 * @property {boolean} bundled
 * @property {boolean} people
 * @property {boolean} fetch_in_browser
 * @property {{state: string, text: string}} health
 * @property {string[]} hide
 * @property {Preset[]} presets
 * @property {Attribute[]} attributes
 */

/**
 * @typedef {object} Item
 * @property {string} site
 * @property {string} id
 * @property {string} url
 * @property {string | null} title
 * @property {string | null} image
 * @property {Record<string, Value>} attributes
 */

/** @typedef {Item & {why: {text: string, rule: string | null, path: string[]}}} Pick */

/**
 * @typedef {object} Shelf
 * @property {string} id
 * @property {Item | null} seed
 * @property {Pick[]} items
 * @property {Item[]} original
 * @property {{quota: number, needed: number, got: number, reason: string, text: string}[]} unmet
 * @property {{code: string, text: string}[]} notices
 * @property {Item[]} open_next
 * @property {{attribute: string}[]} mix
 * @property {number} fetches
 * @property {boolean} complete
 * @property {boolean} active
 * @property {string[]} wanted
 */

export {};
