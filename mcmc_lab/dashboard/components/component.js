// What Streamlit hands to a component. It calls again on each change of data or theme, with no clean-up in between.

/**
 * @template Data
 * @typedef {{data: Data, parentElement: ShadowRoot, setTriggerValue: (event: string, value: any) => void,
 *   setStateValue: (name: string, value: any) => void}} Component
 */

/** @typedef {{element: HTMLElement, data: any, send: (value: any) => void}} Port see port.js */
