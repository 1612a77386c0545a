// Sends Node's TLS connections for Google's API hosts to fauxzone. google-gax has an agent that ignores HTTPS_PROXY.
const tls = require("node:tls");

const GOOGLE = /(^|\.)(googleapis\.com|accounts\.google\.com)\.?$/i;
const connect = tls.connect;

if (process.env.FAUXZONE_URL) {
  const emulator = new URL(process.env.FAUXZONE_URL);
  const place = { host: emulator.hostname.replace(/^\[|\]$/g, ""), port: Number(emulator.port || 80) };
  /** @param {...any} args */
  tls.connect = (...args) => {
    const [options, ...rest] = args;
    const isStray = !options?.socket && GOOGLE.test(options?.host ?? "");
    return isStray ? connect({ ...options, servername: options.host, ...place }, ...rest) : connect(...args);
  };
}
