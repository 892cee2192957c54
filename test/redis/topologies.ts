/** Real sentinels, clusters and TLS servers on loopback. Whatever a test starts ends with it. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Redis from 'ioredis';
import { createCluster, createSentinel } from 'redis';
import { onTestFinished } from 'vitest';
import { freePort, startRedis } from './server.ts';
import { eventually } from './support.ts';

const host = '127.0.0.1';
/** What the manual says that a user of a cluster needs. */
const ACL =
  '~fallchain:{v1}:* &fallchain:{v1}:* +@connection +info +eval +evalsha +subscribe +publish +time +@hash +@sortedset +del +pexpire +cluster|slots +cluster|info';
const QUICK_REPLICAS = 'save ""\nrepl-diskless-sync-delay 0';

async function startNode(configFor, flags = []) {
  const server = await startRedis(flags, configFor);
  onTestFinished(() => server.kill());
  const admin = new Redis(server.port, host, { lazyConnect: true });
  admin.on('error', () => {});
  onTestFinished(() => admin.disconnect());
  return { ...server, admin };
}

const hasSynced = (replica) =>
  eventually(() => replica.admin.info('replication')).toContain('link_status:up');

/** The client comes back while it is still connecting, as in an app that does not wait for Redis. */
function opened(client) {
  if (client.isOpen === false) client.connect().catch(() => {});
  onTestFinished(() => (client.destroy ? client.destroy() : client.disconnect()));
  return client;
}

/** A master named `Main`, its replica and one sentinel. */
export async function startSentinel() {
  const master = await startNode(() => QUICK_REPLICAS);
  const replica = await startNode(() => `${QUICK_REPLICAS}\nreplicaof ${host} ${master.port}`);
  await hasSynced(replica);
  const settings = [`monitor Main ${host} ${master.port} 1`, 'down-after-milliseconds Main 1500'];
  const sentinel = await startNode(
    () => settings.map((line) => `sentinel ${line}`).join('\n'),
    ['--sentinel'],
  );
  await eventually(() => sentinel.admin.call('SENTINEL', 'REPLICAS', 'Main').then(JSON.stringify)).toContain(
    '"ok"',
  );
  const nodes = [{ host, port: sentinel.port }];
  const clients = {
    redis: () => createSentinel({ name: 'Main', sentinelRootNodes: nodes }),
    ioredis: () => new Redis({ name: 'Main', sentinels: nodes }),
  };
  return {
    master,
    replica,
    servers: [master, replica],
    flags: ['--redis', 'redis://Main', '--sentinel', sentinel.url],
    open: (library) => opened(clients[library]()),
  };
}

/** Three masters, and a replica of the one that has the store's keys. Clients are told of another alone. */
export async function startCluster() {
  const nodes = [];
  for (let index = 0; index < 4; index++) {
    const bus = await freePort();
    const config = `${QUICK_REPLICAS}\ncluster-enabled yes\ncluster-port ${bus}\ncluster-node-timeout 1500`;
    nodes.push({ ...(await startNode(() => config)), bus });
  }
  const [first, master, last, replica] = nodes;
  const slot = await first.admin.cluster('KEYSLOT', '{v1}');
  const ranges = [
    [0, slot - 1],
    [slot, slot],
    [slot + 1, 16_383],
  ];
  for (const [index, { admin }] of [first, master, last].entries()) {
    await admin.cluster('ADDSLOTSRANGE', ...ranges[index]);
    await admin.cluster('SET-CONFIG-EPOCH', index + 1);
  }
  for (const [index, { admin }] of nodes.entries())
    for (const { port, bus } of nodes.slice(index + 1)) await admin.cluster('MEET', host, port, bus);
  const masterId = await master.admin.cluster('MYID');
  await eventually(() => replica.admin.cluster('REPLICATE', masterId)).toBe('OK');
  await hasSynced(replica);
  for (const { admin } of nodes) {
    await admin.acl('SETUSER', 'app', 'on', '>dummy', ...ACL.split(' '));
    await eventually(() => admin.cluster('INFO')).toContain('cluster_state:ok');
    await eventually(() => admin.cluster('REPLICAS', masterId)).toHaveLength(1);
  }
  const user = { username: 'app', password: 'dummy' };
  const clients = {
    redis: () => createCluster({ rootNodes: [{ url: first.url }], defaults: user }),
    ioredis: () =>
      new Redis.Cluster([{ host, port: first.port }], { enableAutoPipelining: true, redisOptions: user }),
  };
  return {
    master,
    replica,
    servers: nodes,
    flags: ['--redis', first.url.replace('//', '//app:dummy@')],
    open: (library) => opened(clients[library]()),
  };
}

/** A server that speaks TLS alone, with a new certificate that nothing trusts unless it is given `ca`. */
export async function startTls() {
  const folder = mkdtempSync(join(tmpdir(), 'fallchain-tls-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [keyFile, caFile] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:${host}`;
  execFileSync('openssl', [...request.split(' '), '-keyout', keyFile, '-out', caFile], { stdio: 'pipe' });
  const server = await startRedis(
    [],
    (port) =>
      `save ""\nport 0\ntls-port ${port}\ntls-auth-clients no\ntls-cert-file "${caFile}"\ntls-key-file "${keyFile}"`,
  );
  onTestFinished(() => server.kill());
  const ca = readFileSync(caFile);
  return {
    url: `rediss://${host}:${server.port}`,
    caFile,
    trusting: { redis: { socket: { ca } }, ioredis: { tls: { ca } } },
  };
}
