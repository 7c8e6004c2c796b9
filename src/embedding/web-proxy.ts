type Fetch = (
  url: string,
  init: { signal: AbortSignal; headers: Record<string, string> },
) => Promise<Response | import('undici').Response>;

/** As curl reads them: lower case first. */
const setting = (name: string) => process.env[name] || process.env[name.toUpperCase()];

/** `NO_PROXY` lists hosts, each with its subdomains and perhaps a port, or is `*`. */
function isExempt({ hostname, port, protocol }: URL): boolean {
  const names = [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  const entries =
    setting('no_proxy')
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return entries.some(
    (entry) => entry === '*' || names.some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`)),
  );
}

function proxyFor(url: URL): string | undefined {
  const proxy = setting(url.protocol === 'https:' ? 'https_proxy' : 'http_proxy');
  if (!proxy || isExempt(url)) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** `fetch`, through the proxy that the environment names. Node's own ignores it. */
export const fetchThroughProxy: Fetch = async (url, init) => {
  if (!setting('https_proxy') && !setting('http_proxy')) return fetch(url, init);
  const undici = await import('undici');
  // Chosen for each host, since a download is redirected to another. undici's own EnvHttpProxyAgent prints a warning,
  // and does not exempt subdomains.
  const dispatcher = new undici.Agent({
    factory(origin) {
      const proxy = proxyFor(new URL(origin));
      return proxy ? new undici.ProxyAgent({ uri: proxy, proxyTunnel: true }) : new undici.Pool(origin);
    },
  });
  return undici.fetch(url, { ...init, dispatcher });
};
