// Sends Node's connections for Google's API hosts to fauxzone. google-gax has an agent that ignores HTTPS_PROXY.
// In the sandbox every other host's go there too, since only fauxzone can relay them.
const net = require("node:net");
const tls = require("node:tls");

const GOOGLE = /(^|\.)(googleapis\.com|accounts\.google\.com)\.?$/i;

/**
 * @param {string} host
 * @param {number | string} port
 */
function isRedirected(host, port) {
  if (typeof host !== "string" || ![80, 443].includes(Number(port))) return false;
  const isRemoteName = host.includes(".") && !net.isIP(host) && !host.endsWith(".localhost");
  return GOOGLE.test(host) || (process.env.FAUXZONE_SANDBOX === "on" && isRemoteName);
}

/**
 * Both `connect` functions take options, or a port and a host, and then a listener.
 * @param {any[]} args
 */
function optionsOf(args) {
  const options = args.find((argument) => typeof argument === "object");
  if (typeof args[0] === "object") return options;
  return { ...options, port: args[0], ...(typeof args[1] === "string" && { host: args[1] }) };
}

if (process.env.FAUXZONE_URL) {
  const emulator = new URL(process.env.FAUXZONE_URL);
  const place = { host: emulator.hostname.replace(/^\[|\]$/g, ""), port: Number(emulator.port || 80) };
  /** @param {any[]} args */
  const listeners = (args) => args.filter((argument) => typeof argument === "function");

  const connectSecurely = tls.connect;
  /** @param {...any} args */
  tls.connect = (...args) => {
    const options = optionsOf(args);
    if (options?.socket || !isRedirected(options?.host, options?.port)) return Reflect.apply(connectSecurely, tls, args);
    return connectSecurely({ ...options, servername: options.servername || options.host, ...place }, ...listeners(args));
  };

  const connect = net.connect;
  /** @param {...any} args */
  net.connect = net.createConnection = (...args) => {
    const options = optionsOf(args);
    if (!isRedirected(options?.host, options?.port)) return Reflect.apply(connect, net, args);
    return connect({ ...options, ...place }, ...listeners(args));
  };
}
