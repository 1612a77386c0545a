// Calls the control API, and asks for its token if there is one.

import { byId } from "./dom.js";

const TOKEN = "fauxzone-control-token";

/** @returns {Promise<void>} */
function signIn() {
  const dialog = byId("sign-in");
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    const remember = () => resolve(sessionStorage.setItem(TOKEN, byId("token").value.trim()));
    dialog.addEventListener("close", remember, { once: true });
  });
}

/**
 * @param {string} route
 * @param {RequestInit} request
 * @returns {Promise<any>} The reply's JSON. A refusal is thrown, with the emulator's message.
 */
export async function call(route, request = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`v1/${route}`, { ...request, headers }).catch(() => {
    throw new Error("The emulator does not answer.");
  });
  if (response.status === 401) {
    await signIn();
    return call(route, request);
  }
  const body = response.status === 204 ? null : await response.json();
  if (!response.ok) throw new Error(body.error.message);
  return body;
}

/** @param {string} route @param {Record<string, any>} query */
export const get = (route, query = {}) => call(`${route}?${new URLSearchParams(query)}`);

/** @param {string} route @param {unknown} body */
export const post = (route, body) => call(route, { method: "POST", body: JSON.stringify(body) });
